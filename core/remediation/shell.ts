import type { Command } from './proposal';

const SECONDS = 20;
const CONNECT_SECONDS = 10;

/** One word, as a POSIX shell reads it back unchanged. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Makes a command that runs where a target is. */
export type There = (argv: Command['argv'], more?: Partial<Omit<Command, 'argv'>>) => Command;

export const here: There = (argv, more) => ({ argv, seconds: SECONDS, ...more });

/** OpenSSH with the user's own configuration, keys and known hosts. It never prompts. */
export function ssh(host: string, config: string | undefined, ...options: string[]): Command['argv'] {
  return [
    'ssh',
    ...(config ? ['-F', config] : []),
    '-o',
    'BatchMode=yes',
    '-o',
    `ConnectTimeout=${CONNECT_SECONDS}`,
    ...options,
    '--',
    host,
  ];
}

/** The far end always hands a command to a shell, so every word is quoted for it. */
export function overSsh(host: string, config: string | undefined): There {
  return (argv, { cwd, ...more } = {}) =>
    here([...ssh(host, config), `${cwd ? `cd ${shellWord(cwd)} && ` : ''}${argv.map(shellWord).join(' ')}`], more);
}
