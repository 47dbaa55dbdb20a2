import { expect, it } from 'vitest';
import { overSsh } from '../shell';
import { Unanswered } from '../target';
import { configFolder } from './folder';

const reading = (exitCode, output) =>
  configFolder(
    '/etc/open5gs',
    async () => ({ exitCode, stdout: '', output, failure: `it exited with code ${exitCode}` }),
    overSsh('core.invalid', undefined),
  )
    .read('smf.yaml')
    .catch((error) => [error instanceof Unanswered, error.message]);

it('tells a host that is down from a file that is gone', async () => {
  expect(await reading(255, 'ssh: Connection timed out\n')).toEqual([true, expect.stringContaining('timed out')]);
  expect(await reading(1, 'realpath: No such file\n')).toEqual([false, 'smf.yaml cannot be found under /etc/open5gs']);
});
