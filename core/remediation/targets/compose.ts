import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod';
import { readDocument } from '../../documents';
import { messageOf } from '../../errors';
import { nfLabel } from '../../flows/nf';
import { elementNamed } from '../../logs/writers';
import { listed, unique } from '../../wording';
import type { Command } from '../proposal';
import { type TargetKind, Unfit } from '../target';
import { configFolder } from './folder';
import { OwnCommands, ownCommand } from './own-commands';

/** In the order that Compose looks for them. */
const PROJECT_FILES = ['compose.yaml', 'compose.yml', 'docker-compose.yml', 'docker-compose.yaml'];
const RESTART_SECONDS = 120;

const Definition = OwnCommands.extend({
  kind: z.literal('compose'),
  name: z.string(),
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

export const compose: TargetKind<z.infer<typeof Definition>> = {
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
      const names = (own.length > 0 ? own : services).map(({ service }) => service);
      throw new Unfit(
        own.length > 0
          ? `the target "${name}" runs several ${nfLabel(nf)}s (${names.join(', ')}), and the evidence does not say which`
          : `"${nf}" is an unknown NF on the target "${name}", which lists ${names.join(', ')}`,
      );
    };
    return {
      name,
      byHand: false,
      elements: async () => unique(servicesIn(dir).flatMap(({ nf }) => nf ?? [])),
      restart: async (nf, address) => [docker(RESTART_SECONDS, 'restart', serviceOf(nf, address))],
      probe: async (nf, address) => [docker(20, 'ps', '--all', serviceOf(nf, address))],
      reseed: (imsi) => [ownCommand(definition, 'reseed', imsi, name, dir)],
      capture: (scenario) => [ownCommand(definition, 'capture', scenario, name, dir)],
      files: configFolder(dir, run),
    };
  },
};
