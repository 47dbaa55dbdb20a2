import { utimesSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { triageOfLogs } from '../../../e2e/support/log-triage';
import { amfLine, BEGINNING, dnnRefusal, imsiOf, logOfKind, rejection, wordFor } from '../../../e2e/support/logs';
import { saved } from '../../../e2e/support/packets';
import { scratch } from '../../../e2e/support/scratch';
import { investigate } from '../../diagnosis/investigator';
import { gatherHere } from '../../gathering/gather-job';
import { MOST_WORDINGS } from '../../logs/wordings';
import { bystandersIn } from './bystanders';

vi.mock('./bystanders', { spy: true });

const HOUR = 3600;

async function factsOf(text) {
  const path = saved(scratch(), 'amf.log', text);
  utimesSync(path, BEGINNING + 100 * HOUR, BEGINNING + 100 * HOUR);
  return (await gatherHere({ paths: [path], baseline: null })).facts;
}

const linesOf = ({ citations }) => citations.map(({ line }) => line);
const sum = (findings) => findings.reduce((total, { count }) => total + count, 0);

it('counts every one of 100,000 rejects, from the first', async () => {
  const facts = await factsOf(logOfKind('rejects', 100_000));
  expect(facts.subscribers_seen).toBe(100_000);
  expect(facts.evidence.find(({ signal }) => signal === 'failed')).toMatchObject({
    count: 100_000,
    start: BEGINNING,
    end: BEGINNING + 999.99,
    cause: { protocol: '5GMM', code: 7 },
  });
  expect(facts.cohorts).toMatchObject([{ count: 100_000 }]);
});

it('loses no count and no start time to a long tail of wordings, and still tells the common one apart', async () => {
  const rare = 3 * MOST_WORDINGS;
  const lines = Array.from({ length: rare }, (_, at) => {
    const isCommon = at > MOST_WORDINGS && at % 10 === 0;
    return dnnRefusal(at, at, wordFor(at)) + (isCommon ? dnnRefusal(at, rare + at, 'private') : '');
  });
  const { evidence } = await factsOf(lines.join(''));
  const common = lines.filter((line) => line.includes('private')).length;
  expect(evidence.filter(({ dnn }) => dnn === 'private')).toMatchObject([{ count: common, start: BEGINNING + 2050 }]);
  expect(sum(evidence)).toBe(rare + common);
  expect(evidence[0]).toMatchObject({
    start: BEGINNING,
    dnn: undefined,
    entry: expect.stringMatching(/other variants of it$/),
  });
});

it('counts the variants of a shorter tail', async () => {
  const { evidence } = await factsOf(logOfKind('dnns', 1000));
  expect([sum(evidence), evidence.reduce((total, { variants = 1 }) => total + variants, 0)]).toEqual([1000, 1000]);
});

it('cites the first repeats and the last, and begins again after an hour of quiet', async () => {
  const times = [0, 1, 2, 3, 4, 5, 6, HOUR + 6, 2 * HOUR + 7];
  const { evidence } = await factsOf(times.map((time) => amfLine(time, 'ERROR', 'Cannot discover [AUSF]')).join(''));
  expect(evidence.map((each) => [each.count, each.end - BEGINNING, linesOf(each)])).toEqual([
    [8, HOUR + 6, [1, 2, 3, 4, 8]],
    [1, 2 * HOUR + 7, [9]],
  ]);
});

it('gives each refusal the slices that are listed under it', async () => {
  const refusal = (subscriber, sd) =>
    [
      `[${imsiOf(subscriber)}] x`,
      'No Allowed-NSSAI',
      '    Number of Subscribed S-NSSAI [1]',
      '        S_NSSAI[SST:1 SD:0xffffff]',
      '    Number of Requested NSSAI [2]',
      `        S_NSSAI[SST:2 SD:0x${sd}]`,
      '        S_NSSAI[SST:3 SD:0x0]',
    ]
      .map((text, at) => amfLine(2 * HOUR * subscriber, at === 0 ? 'INFO' : 'ERROR', text))
      .join('');
  const { evidence } = await factsOf(refusal(1, 'a') + refusal(2, 'b'));
  expect(evidence).toMatchObject(
    [10, 11].map((sd) => ({
      signal: 'slice-refused',
      subscribed: [{ sst: 1 }],
      requested: [
        { sst: 2, sd },
        { sst: 3, sd: 0 },
      ],
    })),
  );
  expect(linesOf(evidence[1])).toEqual([9, 10, 11, 12, 13, 14]);
});

it('finds the same with the bystanders left out as with them', async () => {
  const about = (level, text) => (time, subscriber) => amfLine(time, level, `[${imsiOf(subscriber)}] ${text}`);
  const session = (rest) => (time, subscriber) =>
    amfLine(time, 'INFO', `UE SUPI[${imsiOf(subscriber)}] DNN[internet] ${rest}`);
  const routine = fc.constantFrom(
    about('INFO', 'Registration complete'),
    about('INFO', 'Deregistration request'),
    session('IPv4[10.45.0.2]'),
    session('S_NSSAI[SST:1 SD:0xffffff]'),
  );
  const trouble = fc.constantFrom(
    rejection,
    about('ERROR', 'HTTP response error [500]'),
    about('ERROR', 'something odd'),
    about('WARNING', 'NAS MAC verification failed'),
    (time, subscriber) => dnnRefusal(time, subscriber, 'ims'),
    (time) => amfLine(time, 'ERROR', 'Cannot discover [AUSF]'),
    (time) => amfLine(time, 'ERROR', 'HTTP response error [503]'),
  );
  const events = (kind, sizes) => fc.array(fc.tuple(kind, fc.noBias(fc.nat(30 * HOUR)), fc.noBias(fc.nat(60))), sizes);
  let left = 0;
  const logs = fc.tuple(events(routine, { minLength: 100, maxLength: 120 }), events(trouble, { maxLength: 3 }));
  const property = fc.asyncProperty(logs, async (lists) => {
    const text = lists
      .flat()
      .sort((a, b) => a[1] - b[1])
      .map(([line, time, subscriber]) => line(time, subscriber))
      .join('');
    const without = await factsOf(text);
    left += bystandersIn.mock.results.at(-1).value.supis;
    bystandersIn.mockReturnValueOnce({ has: () => false, supis: 0 });
    const whole = await factsOf(text);
    expect([without, investigate(without)]).toEqual([whole, investigate(whole)]);
  });
  await fc.assert(property, { seed: 20_270_101, numRuns: 60 });
  expect(left).toBeGreaterThan(1000);
});

it.each([
  ['smf', 8805, 'upf'],
  ['sgwc', 8805, 'sgwu'],
  ['smf', 2123, null],
])('tells whom the %s gave up on at port %i', async (nf, port, about) => {
  const text = `[16] LOCAL No Reponse. Give up! for step 1 type 1 peer [10.0.0.1]:${port}`;
  const { facts } = await triageOfLogs({ 'a.log': amfLine(1, 'WARNING', text).replace('src/amf', `src/${nf}`) });
  expect(facts.evidence).toMatchObject([{ reporter: nf, signal: 'unanswered', about }]);
});

it("takes the name that curl could not resolve, and not its error's title", async () => {
  const text = "Couldn't resolve host name (6): Could not resolve host: scp";
  expect((await triageOfLogs({ 'amf.log': amfLine(1, 'WARNING', text) })).facts.evidence).toMatchObject([
    { address: 'scp' },
  ]);
});
