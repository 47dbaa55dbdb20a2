import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod';
import { readDocument } from '../../documents';
import { messageOf } from '../../errors';
import type { Statement } from '../../findings/live';
import { nfLabel } from '../../flows/nf';
import { elementNamed } from '../../logs/writers';
import { listed, unique } from '../../wording';
import { type Command, describeOperation } from '../proposal';
import { answerOf, notOneOf, type TargetKind, Unfit } from '../target';
import { configFolder, uncommitted } from './folder';
import { OWN_COMMAND_FIELDS, OwnCommands, ownCommands } from './own-commands';

/** In the order that Compose looks for them. */
const PROJECT_FILES = ['compose.yaml', 'compose.yml', 'docker-compose.yml', 'docker-compose.yaml'];
const RESTART_SECONDS = 120;
const READ_SECONDS = 20;

const Definition = OwnCommands.extend({
  kind: z.literal('compose'),
  dir: z.string().refine(isAbsolute, 'expected an absolute path'),
});

const Service = z.looseObject({ image: z.string().optional(), container_name: z.string().optional() }).nullable();
const Project = z.object({ services: z.record(z.string().regex(/^\w[\w.-]*$/), Service) });

interface Listed {
  readonly service: string;
  readonly nf: string | undefined;
  /** All that the project says of it, in which its address can be looked for. */
  readonly text: string;
}

/** The project file is read, and not asked of Docker, so that a proposal can be made while the engine is down. */
function servicesIn(dir: string): Listed[] {
  const file = PROJECT_FILES.map((name) => join(dir, name)).find((path) => existsSync(path));
  if (!file) throw new Unfit(`${dir} holds no Compose file (${listed(PROJECT_FILES).replace(' and ', ' or ')})`);
  try {
    const { services } = Project.parse(parse(readDocument(file), { merge: true, logLevel: 'error' }));
    return Object.entries(services).map(([service, settings]) => ({
      service,
      nf:
        elementNamed(service) ??
        elementNamed(settings?.container_name ?? '') ??
        elementNamed(settings?.image?.replace(/^.*\/|:.*$/g, '') ?? ''),
      text: JSON.stringify(settings),
    }));
  } catch (error) {
    throw new Unfit(
      `${file} is not a Compose project: ${error instanceof z.ZodError ? 'it lists no services' : messageOf(error).split('\n')[0]}`,
    );
  }
}

const Container = z.object({
  Service: z.string(),
  State: z.string(),
  Status: z.string().optional(),
  ExitCode: z.int().default(0),
});

/** Compose prints one object a line, and before 2.21 one array. */
function containersIn(output: string, services: readonly Listed[], command: string): Statement[] {
  const objects = output.split('\n').flatMap((line): unknown => (/^[[{]/.test(line) ? JSON.parse(line) : []));
  return z
    .array(Container)
    .parse(objects)
    .flatMap((container): Statement | Statement[] => {
      const { Service: service, State: state, Status: status, ExitCode: code } = container;
      const nf = services.find((each) => each.service === service)?.nf;
      if (!nf) return [];
      const detailed = `${state}${status ? ` (${status})` : ''}`;
      return {
        what:
          state === 'running'
            ? { signal: 'state', about: nf }
            : { signal: 'stopped', about: nf, what: 'container', state: detailed },
        entry: `The ${nfLabel(nf)}'s container is ${detailed}`,
        command,
        text: JSON.stringify(container),
        deliberate: nf === 'ue' || state === 'created' || (state === 'exited' && code === 0),
      };
    });
}

/** The STATUS column of `docker compose ps`, as Docker words it and as Compose did before 2.14, for a container that does not serve. */
const NOT_SERVING =
  /(?:^|\s\s)((?:exited|restarting|created|dead|paused|removal in progress)\b.*?|(?:up|running)\b[^()]*\((?:paused|unhealthy)\))(?:\s\s|\s*$)/i;

/** `ps` succeeds whether or not the service runs. */
function faultInProbe(output: string): string | undefined {
  const lines = output.split('\n').filter((line) => line.trim() !== '');
  const rows = lines.filter((line) => !/^NAME\s/.test(line));
  if (rows.length === 0) return 'the service has no container';
  const status = rows.map((row) => NOT_SERVING.exec(row)?.[1]).find(Boolean);
  return status && `its container's status is “${status}”`;
}

export const compose: TargetKind<z.infer<typeof Definition>> = {
  label: 'Docker Compose',
  fields: [
    {
      name: 'dir',
      label: 'Folder',
      type: 'folder',
      required: true,
      hint: 'Holds the Compose file and the configuration',
    },
    ...OWN_COMMAND_FIELDS,
  ],
  definition: Definition,
  open(definition, run) {
    const { name, dir } = definition;
    const docker = (seconds: number, ...args: string[]): Command => ({
      argv: ['docker', 'compose', '--project-directory', dir, ...args],
      cwd: dir,
      seconds,
    });
    const serviceOf = (nf: string, address: string | undefined): string => {
      const services = servicesIn(dir);
      const own = services.filter((each) => each.nf === nf || each.service === nf);
      const choices = [
        own.filter(({ text }) => address !== undefined && text.includes(`"${address}"`)),
        own.filter(
          ({ service }) =>
            service === nf &&
            (own.length === 1 || !own.some((other) => other.service !== nf && /\d/.test(other.service))),
        ),
        own,
      ];
      const [chosen] = choices.find((each) => each.length === 1) ?? [];
      if (chosen) return chosen.service;
      throw notOneOf(
        name,
        nf,
        own.map(({ service }) => service),
        services.map(({ service }) => service),
      );
    };
    return {
      name,
      byHand: false,
      elements: async () => unique(servicesIn(dir).flatMap(({ nf }) => nf ?? [])),
      restart: async (nf, address) => [docker(RESTART_SECONDS, 'restart', serviceOf(nf, address))],
      probe: async (nf, address) => [docker(READ_SECONDS, 'ps', '--all', serviceOf(nf, address))],
      faultInProbe,
      ...ownCommands(definition, dir),
      files: configFolder(dir, run),
      witness: {
        async state() {
          const command = docker(READ_SECONDS, 'ps', '--all', '--format', 'json');
          const containers = containersIn(
            answerOf(await run(command), name),
            servicesIn(dir),
            describeOperation(command),
          );
          return [...containers, ...(await uncommitted(dir, run))];
        },
        async logs({ start, end }) {
          const [since = '', until = ''] = [start, end].map((time) => new Date(time * 1000).toISOString());
          const text = answerOf(
            await run(docker(READ_SECONDS, 'logs', '--since', since, '--until', until, '--timestamps', '--no-color')),
            name,
          );
          // Compose interleaves its containers as their lines arrive.
          const stampOf = (line: string): string => /\| (\S+)/.exec(line)?.[1] ?? '';
          return text
            .split('\n')
            .map((line) => [stampOf(line), line] as const)
            .sort(([a], [b]) => (a < b ? -1 : Number(a > b)))
            .map(([, line]) => line)
            .join('\n');
        },
      },
    };
  },
};
