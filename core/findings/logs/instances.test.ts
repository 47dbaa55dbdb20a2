import { expect, it } from 'vitest';
import { amfLine, readInto } from '../../../e2e/support/logs';
import { saved } from '../../../e2e/support/packets';
import { EPOCH, imsi } from '../../../e2e/support/scenario';
import { scratch } from '../../../e2e/support/scratch';
import { Wire } from '../../../e2e/support/wire';

const idOf = (number) => `0000000${number}-aaaa-41ee-bbbb-000000000000`;
const lineOf = (nf, at, level, text) =>
  amfLine(at, level, text).replace('[gmm]', `[${nf}]`).replace('amf/gmm-sm', `${nf}/nf-sm`);
const registers = (nf, at, id) => lineOf(nf, at, 'INFO', `[${idOf(id)}] NF registered [Heartbeat:10s]`);

/** What the NRF's giving up instance 1 at 100 s comes to, while a subscriber fails. */
async function meaningWith(logs) {
  const folder = scratch();
  const nrf = registers('nrf', 0, 1) + lineOf('nrf', 100, 'WARNING', `[${idOf(1)}] No heartbeat`);
  const amf = amfLine(100, 'WARNING', `[${imsi(1)}] Registration reject [90]`);
  const files = Object.entries({ nrf, amf, ...logs }).map(([name, text]) => ({
    name: `${name}.log`,
    path: saved(folder, `${name}.log`, text),
  }));
  const { evidence } = await new Wire().facts({ flows: undefined, logs: await readInto(folder, files) });
  const { signal, about } = evidence.find(({ reporter, start }) => reporter === 'nrf' && start === EPOCH + 100);
  return [signal, about];
}

it.each([
  ['no other log names it', {}, ['dropped', null]],
  ["an NF's log says that it is its own", { udm: registers('udm', 0, 1) }, ['dropped', 'udm']],
  [
    'that NF has just registered as another',
    { udm: registers('udm', 0, 1) + registers('udm', 92, 2) },
    ['restarted', 'udm'],
  ],
  ['it did so long before', { udm: registers('udm', 0, 1) + registers('udm', 50, 2) }, ['dropped', 'udm']],
  ['it does so only afterwards', { udm: registers('udm', 0, 1) + registers('udm', 105, 2) }, ['dropped', 'udm']],
  [
    'a sibling has just registered',
    { udm: registers('udm', 0, 1), 'udm-2': registers('udm', 92, 2) },
    ['dropped', 'udm'],
  ],
])('reads a missed heartbeat when %s', async (_, logs, meaning) => {
  expect(await meaningWith(logs)).toEqual(meaning);
});
