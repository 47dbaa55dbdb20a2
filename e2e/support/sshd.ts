import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { saved } from './packets';
import { eventually, freePort, type Services } from './services';

/** A real OpenSSH server on loopback. Gives a client configuration in which it is the host `box`. */
export async function startSshd(services: Services, folder: string, ...settings: string[]): Promise<string> {
  const [port, hostKey, userKey] = [await freePort(), join(folder, 'host-key'), join(folder, 'user-key')];
  for (const key of [hostKey, userKey]) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  if (process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true });
  const server = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${hostKey}`,
    `AuthorizedKeysFile ${userKey}.pub`,
    'StrictModes no',
    'PidFile none',
    'PasswordAuthentication no',
    'UsePAM yes',
    ...settings,
  ];
  services.start('/usr/sbin/sshd', ['-D', '-e', '-f', saved(folder, 'sshd_config', server.join('\n'))]);
  const known = saved(folder, 'known_hosts', `[127.0.0.1]:${port} ${readFileSync(`${hostKey}.pub`, 'utf8')}`);
  const client = [
    'Host box',
    'HostName 127.0.0.1',
    `Port ${port}`,
    `User ${userInfo().username}`,
    `IdentityFile ${userKey}`,
    'IdentitiesOnly yes',
    `UserKnownHostsFile ${known}`,
    'KexAlgorithms curve25519-sha256',
  ];
  await eventually(
    () => execFileSync('ssh-keyscan', ['-t', 'ed25519', '-p', `${port}`, '127.0.0.1'], { stdio: 'pipe' }).length > 0,
  );
  return saved(folder, 'ssh_config', client.join('\n'));
}
