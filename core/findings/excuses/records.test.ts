import { expect, it } from 'vitest';
import { triageOfLogs } from '../../../e2e/support/log-triage';
import { BEGINNING, imsiOf } from '../../../e2e/support/logs';

const udr = (seconds, level, text) =>
  `${new Date((BEGINNING + seconds) * 1000).toISOString()} [${level}][UDR]${text}\n`;
const lookUp = (seconds, status, who) =>
  udr(
    seconds,
    'INFO',
    `[GIN] | ${status} | 10.0.0.3 | GET | /nudr-dr/v2/subscription-data/${imsiOf(who)}/authentication-data/authentication-subscription |`,
  );
const miss = (seconds, who) =>
  udr(seconds, 'WARN', '[DataRepo] QueryAuthSubsDataProcedure err: Data not found') + lookUp(seconds, 404, who);

async function answerTo(...lines) {
  const { facts, root_cause } = await triageOfLogs({ 'udr.log': lines.join('') });
  return facts.verdict === 'incident' ? (root_cause.remedy.supis ?? root_cause.remedy.kind) : facts.verdict;
}

it.each([
  ['is still missed', [miss(0, 1), lookUp(60, 200, 2)], [imsiOf(1)]],
  ['is found afterwards', [miss(0, 1), lookUp(60, 200, 1)], 'inconclusive'],
  ['was found only before', [lookUp(0, 200, 1), miss(60, 1)], [imsiOf(1)]],
  ['is found, and then missed again', [miss(0, 1), lookUp(60, 200, 1), miss(120, 1)], [imsiOf(1)]],
  ['is found, while another is not', [miss(0, 1), miss(5, 2), lookUp(60, 200, 1)], [imsiOf(2)]],
  ['was last missed hours before the log ends', [miss(0, 1), lookUp(7200, 200, 2)], 'manual'],
])("answers the UDR's log alone where a subscriber %s", async (_, lines, answer) => {
  expect(await answerTo(...lines)).toEqual(answer);
});

const registered = (seconds, who) =>
  `${new Date((BEGINNING + seconds) * 1000).toISOString()} [INFO][AMF][Gmm][supi:SUPI:${imsiOf(who)}] Handle Registration Complete\n`;
const madeGood = [miss(0, 1), lookUp(20, 200, 1), registered(21, 1)];

it.each([
  ['nothing follows', [], 'healthy'],
  ['is missed again', [miss(600, 1)], [imsiOf(1)]],
  ['the log ends in a miss that names nobody', [miss(600, 2).replace(/\n.*\n/, '\n')], 'manual'],
])('answers for a subscriber who was missed and then registered, where %s', async (_, lines, answer) => {
  expect(await answerTo(...madeGood, ...lines)).toEqual(answer);
});

it.each([
  ['another UDR, which ran beside it', [lookUp(1, 200, 2)], 'incident'],
  ['the next file of its log', [], 'healthy'],
])('answers for a subscriber who was missed, and then found by %s', async (_, before, verdict) => {
  const { facts } = await triageOfLogs({
    'udr-a.log': miss(0, 1) + lookUp(10, 200, 2),
    'udr-b.log': [...before, lookUp(20, 200, 1), registered(21, 1)].join(''),
  });
  expect(facts.verdict).toBe(verdict);
});
