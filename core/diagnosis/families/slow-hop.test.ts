import { expect, it } from 'vitest';
import { answerIn, answerTo, causeOf, rivalsIn } from '../../../e2e/support/scenario';

const latency = (ms) => ({ samples: 50, median_ms: ms, p95_ms: ms });

function measures(registration, hops) {
  return {
    procedures: { registration: { attempts: 50, failures: 0, success_rate: 1, latency: latency(registration) } },
    hops: Object.fromEntries(['ausf', 'udm', 'udr', 'nssf'].map((nf) => [nf, latency(hops[nf] ?? 5)])),
    legs: {},
    causes: {},
    series: {},
  };
}

const taking = (ms, hops) => ({ kpis: measures(ms, hops), baseline: measures(40, {}) });

it('names the deepest NF that is slow, and not those that wait for it', () => {
  const cause = causeOf([], taking(900, { ausf: 420, udm: 410, udr: 400 }));
  expect(answerIn(cause)).toEqual(['udr', 'slow-hop', 'high', 'manual']);
  expect(rivalsIn(cause)).toEqual({ ausf: 'refuted', udm: 'refuted' });
});

it('names the caller when its own peer accounts for little of its delay', () => {
  expect(causeOf([], taking(900, { udm: 405, udr: 45 })).nf).toBe('udm');
});

it('names none when unrelated NFs are about as slow, or no NF is', () => {
  expect(answerTo([], taking(900, { udr: 400, nssf: 300 }))).toEqual([null, 'slow-hop', 'low', 'manual']);
  expect(answerTo([], taking(900, {}))).toEqual([null, 'slow-hop', 'low', 'manual']);
});

it('raises nothing for a slow NF that subscribers do not feel', () => {
  expect(causeOf([], taking(45, { nssf: 400 })).category).toBe('no-fault-found');
});

it('goes by how much slower an NF has become, and not by how slow it always was', () => {
  expect(causeOf([], { kpis: measures(900, { udr: 400, nssf: 250 }), baseline: measures(40, { nssf: 120 }) }).nf).toBe(
    'udr',
  );
});
