import { expect, it } from 'vitest';
import { EPOCH, imsi, range } from '../../e2e/support/scenario';
import { ADDRESSES, Wire } from '../../e2e/support/wire';
import { MM } from '../protocols/nas/names';
import { slowdownOf } from './baseline';
import { measure } from './kpis';

/** One registration a second, each taking so many milliseconds. */
function taking(durations) {
  const wire = new Wire();
  for (const [at, ms] of durations.entries())
    wire
      .at(at)
      .ue()
      .asksToRegister(at + 1)
      .at(at + ms / 1000)
      .down(MM.registrationAccept);
  return wire;
}

const kpisOf = (wire, counts = () => true) => measure(wire.flows(), counts);

it('gives the median and the 95th percentile by the nearest rank', () => {
  expect(kpisOf(taking(range(1, 100).reverse())).procedures.registration.latency).toEqual({
    samples: 100,
    median_ms: 50,
    p95_ms: 95,
  });
  expect(kpisOf(taking([30, 10, 20])).procedures.registration.latency).toEqual({
    samples: 3,
    median_ms: 20,
    p95_ms: 30,
  });
});

it('counts what was decided, times only what completed, and leaves out what did no harm', () => {
  const wire = taking([10, 10, 10]);
  wire.at(3).ue().isRejected(7, 22);
  wire.ue().asksToRegister(8);
  wire.at(30).ue().asksToRegister(9);
  const { procedures, causes, series } = kpisOf(wire);
  expect(procedures).toEqual({
    registration: { attempts: 5, failures: 2, success_rate: 0.6, latency: { samples: 3, median_ms: 10, p95_ms: 10 } },
  });
  expect(causes).toEqual({ '5GMM 22': 1, unanswered: 1 });
  expect(series.registration.at(-1)).toEqual({ time: EPOCH + 3, completed: 0, failed: 2, median_ms: null });
  expect(kpisOf(wire, ({ cause }) => !cause).procedures.registration).toMatchObject({ attempts: 4, failures: 1 });
});

it('times how long each NF takes to answer', () => {
  const wire = new Wire();
  const request = wire.sbi(ADDRESSES.amf, '10.0.0.12', `GET /nudm-sdm/v2/${imsi(1)}/am-data`);
  wire.at(0.25);
  request.answer(200);
  expect(kpisOf(wire).hops).toEqual({ udm: { samples: 1, median_ms: 250, p95_ms: 250 } });
});

it('sees a slow tail that leaves the median where it was', () => {
  const latencyOf = (slow) =>
    kpisOf(taking(range(0, 40).map((at) => (at < slow ? 500 : 30)))).procedures.registration.latency;
  expect(slowdownOf(latencyOf(4), latencyOf(0))).toEqual({ statistic: 'p95_ms', value: 500, expected: 30 });
  expect(slowdownOf(latencyOf(2), latencyOf(0))).toBeUndefined();
});

it.each([
  ['over twice the baseline', [50, 61, 61], [50, 30, 30], 'median_ms'],
  ['just twice', [50, 60, 60], [50, 30, 30], undefined],
  ['five times a few milliseconds', [50, 25, 25], [50, 5, 5], undefined],
  ['a slow tail among few samples', [19, 30, 500], [50, 30, 30], undefined],
  ['a slow tail among enough', [20, 30, 500], [50, 30, 30], 'p95_ms'],
])('judges %s', (_, now, then, statistic) => {
  const latency = ([samples, median_ms, p95_ms]) => ({ samples, median_ms, p95_ms });
  expect(slowdownOf(latency(now), latency(then))?.statistic).toBe(statistic);
});
