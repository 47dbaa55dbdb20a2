import { expect, it } from 'vitest';
import { triageOfLogs } from '../../e2e/support/log-triage';
import { amfLine, imsiOf } from '../../e2e/support/logs';
import { LineParser } from './line-parser';

const registered = (seconds) => amfLine(seconds, 'INFO', `[${imsiOf(1)}] Registration complete`);

async function answerTo(...lines) {
  const { facts, root_cause } = await triageOfLogs({ 'amf.log': lines.join('') });
  return facts.verdict === 'incident' ? `${root_cause.nf} ${root_cause.category}` : facts.verdict;
}

it.each([
  ['runtime: out of memory', 'amf crash'],
  ['SIGSEGV: segmentation violation', 'amf crash'],
  ['free(): invalid pointer', 'amf crash'],
  ['Bus error', 'amf crash'],
  ['  panic: assignment to entry in nil map', 'amf crash'],
  ['Killed', 'inconclusive'],
  ['worker 3: fatal error in the scheduler', 'inconclusive'],
  ['sudo: unable to resolve host core: Name or service not known', 'healthy'],
  ['  "error": null', 'healthy'],
  ['\tcause: failure', 'healthy'],
])('judges a known log that ends in the bare line %j', async (last, answer) => {
  expect(await answerTo(registered(0), `${last}\n`)).toBe(answer);
});

it('folds such an error away once procedures complete after it', async () => {
  expect(await answerTo(registered(0), 'Error: cannot write state\n', registered(60))).toBe('healthy');
});

it("takes no program's own message for a runtime's", async () => {
  expect(await answerTo(registered(0), amfLine(1, 'WARNING', 'Aborted'))).toBe('healthy');
});

it("knows OAI's line behind the letters of the radio's driver", () => {
  const { entry } = new LineParser().parse('LLU1700000000.500000 [NR_MAC]   UL Failure on PUSCH');
  expect(entry).toMatchObject({ stamp: '1700000000.500000', text: 'UL Failure on PUSCH' });
});
