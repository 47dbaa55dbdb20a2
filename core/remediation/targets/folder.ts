// Configuration files in a folder under git, read and written through commands, so that the folder can be on any host.
import { posix } from 'node:path';
import type { Statement } from '../../findings/live';
import { elementConfiguredBy } from '../../logs/writers';
import type { Run } from '../commands';
import { diffLines } from '../diff';
import { type Command, describeOperation } from '../proposal';
import { here, type There } from '../shell';
import { type ConfigFiles, OutOfReach, reasonOf, Unanswered, Unfit } from '../target';

export function configFolder(dir: string, run: Run, there: There = here, toWrite: There = there): ConfigFiles {
  const ask = async (...argv: Command['argv']): Promise<string | undefined> => {
    const command = there(argv);
    const { stdout, failure, exitCode, output } = await run(command);
    // OpenSSH keeps 255 for its own failures. Without this, a host that is down would pass for a file that is gone.
    if (command.argv[0] === 'ssh' && (exitCode === 255 || exitCode === null))
      throw new Unanswered(`the host of ${dir} did not answer: ${reasonOf({ failure, output })}`);
    return failure ? undefined : stdout;
  };
  const inside = async (path: string): Promise<string> => {
    const escapes = new Unfit(`the path "${path}" leaves the target's directory`);
    if (posix.isAbsolute(path) || posix.normalize(path).split('/')[0] === '..') throw escapes;
    const [root, real] = (await ask('realpath', '--', dir, posix.join(dir, path)))?.trimEnd().split('\n') ?? [];
    if (!root || !real) throw new OutOfReach(`${path} cannot be found under ${dir}`);
    if (!real.startsWith(`${root}/`) || real.slice(root.length).split('/').includes('.git')) throw escapes;
    return real.slice(root.length + 1);
  };
  return {
    async find(nf, usualName) {
      const listing = await ask(
        'find',
        `${dir}/`,
        '-maxdepth',
        '5',
        '-name',
        '.git',
        '-prune',
        '-o',
        '(',
        '-name',
        '*.yaml',
        '-o',
        '-name',
        '*.yml',
        '-o',
        '-name',
        '*.conf',
        ')',
        '-print',
      );
      const paths = (listing ?? '')
        .split('\n')
        .filter(Boolean)
        .map((path) => posix.relative(dir, path));
      const exact = paths.filter((path) => posix.basename(path) === usualName);
      const named = exact.length > 0 ? exact : paths.filter((path) => elementConfiguredBy(posix.basename(path)) === nf);
      if (named.length <= 1) return named[0];
      const changed =
        (await ask('git', '-C', dir, 'diff', '--name-only', '--relative', '-z', 'HEAD'))?.split('\0') ?? [];
      const [only, ...others] = named.filter((path) => changed.includes(path));
      return others.length === 0 ? only : undefined;
    },
    async read(path) {
      const real = await inside(path);
      const text = await ask('cat', '--', posix.join(dir, real));
      if (text === undefined) throw new OutOfReach(`${path} cannot be read under ${dir}`);
      if (text.includes('\ufffd'))
        throw new OutOfReach(`${path} is not UTF-8 text, so it could not be written back unharmed`);
      const commit = (await ask('git', '-C', dir, 'rev-parse', '--verify', 'HEAD'))?.trim();
      const committed = commit && (await ask('git', '-C', dir, 'cat-file', '--filters', `${commit}:./${real}`));
      return {
        path: real,
        text,
        committed:
          commit && committed !== undefined && !committed.includes('\ufffd')
            ? { version: `commit ${commit.slice(0, 7)}`, text: committed }
            : undefined,
        // In place, because a container that mounts one file goes on seeing the old one if it is replaced.
        write: (input) => toWrite(['dd', `of=${posix.join(dir, real)}`, 'conv=fsync', 'status=none'], { input }),
      };
    },
  };
}

/** Lines of context. Only the whole of a file shows which of its lines are secret. */
const WHOLE_FILE = 999_999;

function shortened(wholeDiff: string): string {
  const [header = '', body = ''] = wholeDiff.split(/^@@ .*\n/m);
  const side = (sign: string): string =>
    body
      .split('\n')
      .flatMap((line) => (line.startsWith(' ') || line.startsWith(sign) ? `${line.slice(1)}\n` : []))
      .join('');
  return header + diffLines(side('-'), side('+')).join('\n');
}

/** The configuration files that differ from their committed versions. A folder that is not under git has none. */
export async function uncommitted(dir: string, run: Run, there: There = here): Promise<Statement[]> {
  const command = there([
    'git',
    '-C',
    dir,
    'diff',
    '--relative',
    '--no-color',
    '--no-ext-diff',
    '--no-prefix',
    `--unified=${WHOLE_FILE}`,
    'HEAD',
    '--',
    '*.yaml',
    '*.yml',
    '*.conf',
  ]);
  const { stdout, failure } = await run(command);
  return (failure ? [] : stdout.split(/^(?=diff --git )/m)).flatMap((text) => {
    const path = /^--- (.+?)\t?$/m.exec(text)?.[1];
    if (!path || path === '/dev/null') return [];
    const about = elementConfiguredBy(posix.basename(path)) ?? null;
    return {
      what: { signal: 'state' as const, about },
      entry: `${path} differs from its committed version`,
      command: describeOperation(command),
      text: shortened(text),
    };
  });
}
