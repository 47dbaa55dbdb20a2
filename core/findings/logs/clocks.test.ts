import { expect, it } from 'vitest';
import { amfLine, readInto } from '../../../e2e/support/logs';
import { saved } from '../../../e2e/support/packets';
import { concealed, EPOCH, imsi } from '../../../e2e/support/scenario';
import { scratch } from '../../../e2e/support/scratch';
import { Wire } from '../../../e2e/support/wire';

const HOUR = 3600;
const registered = (at, who) => amfLine(at, 'INFO', `[${imsi(who)}] Registration complete`);

/** Beside a capture of ten seconds, in which subscriber 1 registers. */
async function factsWith(texts, wire = new Wire()) {
  const folder = scratch();
  const files = texts.map((text, at) => ({ name: `amf-${at}.log`, path: saved(folder, `amf-${at}.log`, text) }));
  wire.ue().registers(1);
  return wire.until(10).facts({ logs: await readInto(folder, files) });
}

const clocksOf = ({ sources }) =>
  sources.filter(({ kind }) => kind === 'log').map(({ offset, start }) => [offset, start - EPOCH]);

it.each([0, 2 * HOUR, -5.5 * HOUR])(
  "finds a log's offset of %i s by a subscriber whom the capture shows too",
  async (offset) => {
    const facts = await factsWith([
      registered(offset - 3 * HOUR, 2) + registered(offset, 1) + registered(offset + 3 * HOUR, 3),
    ]);
    expect(clocksOf(facts)).toEqual([[offset, -3 * HOUR]]);
    expect(facts.notes.filter((note) => note.includes('amf-0.log'))).toHaveLength(offset === 0 ? 0 : 1);
  },
);

it('goes by the overlap of the two where no subscriber is in both', async () => {
  expect(clocksOf(await factsWith([registered(HOUR + 5, 2)]))).toEqual([[HOUR, 5]]);
});

it("takes the other logs' offset for one that nothing places, and otherwise leaves it as written", async () => {
  const apart = registered(-100 * HOUR, 2);
  expect(clocksOf(await factsWith([registered(HOUR, 1), apart]))).toEqual([
    [HOUR, 0],
    [HOUR, -101 * HOUR],
  ]);
  expect(clocksOf(await factsWith([apart]))).toEqual([[null, -100 * HOUR]]);
});

it("puts a log's findings on the capture's clock, and under its names", async () => {
  const wire = new Wire();
  wire
    .sbi('10.0.0.11', '10.0.0.12', `POST /nudm-ueau/v1/${concealed(2)}/security-information/generate-auth-data`)
    .answer(200, { json: { supi: imsi(2) } });
  const lines = [
    `[${concealed(2)}] Registration reject [90]`,
    'Failed to connect to 10.0.0.12 port 7777: Connection refused',
  ];
  const { evidence, cohorts } = await factsWith(
    [registered(HOUR, 1) + lines.map((text) => amfLine(HOUR + 4, 'WARNING', text)).join('')],
    wire,
  );
  const [rejected, refused] = evidence.filter(({ alarm }) => alarm);
  expect([rejected.start - EPOCH, cohorts[rejected.shares[0].cohort].sample, refused.about]).toEqual([
    4,
    [imsi(2)],
    'udm',
  ]);
});
