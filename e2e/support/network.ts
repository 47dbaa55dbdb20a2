// A Compose project under git, with a stand-in for the docker program that writes down how it was called.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const SMF_YAML = `# The lab's SMF
smf:
  session:
    - subnet: 10.45.0.0/16   # phones
      dnn: internet
    - subnet: 10.46.0.0/16
      dnn: enterprise
  mtu: 1400
`;

const SERVICES = ['amf', 'smf', 'upf', 'udm', 'udr', 'ausf', 'nrf', 'nssf', 'mongo'];

export interface Network {
  readonly dir: string;
  /** Puts the stand-ins first on the path. */
  readonly env: { PATH: string };
  /** Each call of a stand-in so far, as its name and arguments, without those that gather evidence. */
  calls(): string[][];
  allCalls(): string[][];
  /** Replaces what a stand-in does after it has written its call down. */
  program(name: string, script: string): void;
}

export function composeNetwork(root: string, folder = 'core'): Network {
  const [dir, bin, log] = [join(root, folder), join(root, 'bin'), join(root, 'calls')];
  for (const each of [join(dir, 'config'), bin]) mkdirSync(each, { recursive: true });
  writeFileSync(
    join(dir, 'compose.yaml'),
    `services:\n${SERVICES.map((name) => `  ${name}:\n    image: example.invalid/${name}\n`).join('')}`,
  );
  writeFileSync(join(dir, 'config/smf.yaml'), SMF_YAML);
  const git = (...args: string[]): unknown =>
    execFileSync('git', ['-C', dir, '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args], {
      stdio: 'ignore',
    });
  git('init');
  git('add', '.');
  git('commit', '-m', 'A core that works');
  const program = (name: string, script: string): void =>
    writeFileSync(
      join(bin, name),
      `#!/bin/sh\nprintf '%s\\n' "$(printf '%s\\037' ${name} "$@")" >> '${log}'\n${script}\n`,
      { mode: 0o755 },
    );
  program(
    'docker',
    'case "$*" in *restart*) echo "Container restarted" ;; *logs*|*json) ;; *) echo "STATUS running" ;; esac',
  );
  const allCalls = (): string[][] =>
    existsSync(log)
      ? readFileSync(log, 'utf8')
          .trimEnd()
          .split('\n')
          .map((line) => line.split('\x1f').slice(0, -1))
      : [];
  return {
    dir,
    env: { PATH: `${bin}${delimiter}${process.env.PATH}` },
    allCalls,
    calls: () => allCalls().filter((call) => !call.includes('logs') && !call.includes('json')),
    program,
  };
}
