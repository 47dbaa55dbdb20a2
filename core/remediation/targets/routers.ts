// Routers. They take the commands of a reviewed workflow, and no action of the core's vocabulary.
import * as z from 'zod';
import type { Run } from '../commands';
import { PLATFORMS } from '../devices/router-cli';
import type { Command } from '../proposal';
import { here, overSsh, ssh } from '../shell';
import { answerOf, type Device, type Target, type TargetField, type TargetKind, Unfit } from '../target';
import { Words } from './own-commands';
import { Host, SSH_CONFIG } from './systemd';

const SECONDS = 60;
const SHOW_LOG = 'show logging last 1000';

const Router = z.object({
  name: z.string(),
  platform: z
    .string()
    .toLowerCase()
    .transform((name) => name.replace(/[\s_-]/g, ''))
    .pipe(z.enum(PLATFORMS)),
  device: z.string().optional(),
});

const ROUTER_FIELDS: readonly TargetField[] = [
  { name: 'platform', label: 'Platform', required: true, hint: PLATFORMS.join(' or ') },
  { name: 'device', label: 'Device', hint: "Its name in alerts and in RADKit, if that is not the target's" },
];

function routerTarget(
  { name, platform, device: hostname = name }: z.output<typeof Router>,
  run: Run,
  own: Pick<Device, 'session' | 'log'>,
): Target {
  const refuse = (): never => {
    throw new Unfit(`the target "${name}" is a router, and takes only the commands of a workflow`);
  };
  return {
    name,
    byHand: false,
    async elements() {
      answerOf(await run(own.session(['show version'])), name);
      return [hostname];
    },
    restart: refuse,
    probe: refuse,
    reseed: refuse,
    capture: refuse,
    device: { hostname, platform, run, ...own },
  };
}

const OverSsh = Router.extend({
  kind: z.literal('ssh'),
  host: Host,
  sshConfig: z.string().optional(),
  vtysh: Words.optional(),
});

export const sshRouter: TargetKind<z.output<typeof OverSsh>> = {
  label: 'A router over SSH',
  fields: [
    { name: 'host', label: 'Host', required: true, hint: 'As ssh takes it' },
    ...ROUTER_FIELDS,
    SSH_CONFIG,
    { name: 'vtysh', label: 'vtysh command', type: 'command', hint: 'For FRR, if not plain vtysh, such as sudo vtysh' },
  ],
  definition: OverSsh,
  open(definition, run) {
    const { host, sshConfig, platform, vtysh = ['vtysh'] } = definition;
    const there = overSsh(host, sshConfig);
    const session = (lines: readonly string[]): Command => {
      const more = { seconds: SECONDS, cli: [...lines] };
      if (platform === 'frr') return there([...vtysh, ...lines.flatMap((line) => ['-c', line])], more);
      // IOS XR runs one command without a terminal. A batch has to be typed at one.
      if (lines.length === 1) return here([...ssh(host, sshConfig), ...lines], more);
      return here(ssh(host, sshConfig, '-tt'), {
        ...more,
        input: ['terminal length 0', ...lines, 'exit', ''].join('\n'),
      });
    };
    // vtysh cannot show FRR's log.
    const log: Device['log'] = (seconds) =>
      platform === 'frr'
        ? there(['journalctl', '--no-pager', '--quiet', '--unit=frr', `--since=-${seconds}s`])
        : session([SHOW_LOG]);
    return routerTarget(definition, run, { session, log });
  },
};

const OverMcp = Router.extend({ kind: z.literal('mcp'), server: Words });

export const mcpRouter: TargetKind<z.output<typeof OverMcp>> = {
  label: 'A router through RADKit (MCP)',
  fields: [
    {
      name: 'server',
      label: 'MCP server',
      type: 'command',
      required: true,
      hint: 'The command that starts it, or its SSE address',
    },
    ...ROUTER_FIELDS,
  ],
  definition: OverMcp,
  open(definition, run) {
    const session = (lines: readonly string[]): Command => ({
      argv: definition.server,
      seconds: SECONDS,
      cli: [...lines],
      radkit: definition.device ?? definition.name,
    });
    return routerTarget(definition, run, { session, log: () => session([SHOW_LOG]) });
  },
};
