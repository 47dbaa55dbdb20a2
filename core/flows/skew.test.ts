import { expect, it } from 'vitest';
import { imsi } from '../../e2e/support/scenario';
import { Wire } from '../../e2e/support/wire';
import { PFCP } from '../protocols/pfcp/names';
import { skewsOf } from './skew';

/** Each subscriber sets up a session on N2, and N4 shows it so many seconds later by its own clock. */
function skewsWith(offsets, file = 'n4.pcap') {
  const wire = new Wire();
  for (const [at, offset] of offsets.entries()) {
    const [who, time] = [at + 1, 10 * at];
    const ue = wire
      .at(time, 'n2.pcap')
      .ue()
      .registers(who)
      .at(time + 1)
      .asksForSession();
    ue.at(time + 1.05).getsSession();
    wire
      .at(time + 1 + offset, file)
      .pfcp(PFCP.establishmentRequest, { supi: imsi(who) })
      .answer();
  }
  return Object.fromEntries([...skewsOf(wire.flows())].map(([name, skew]) => [name, Math.round(skew)]));
}

it.each([4, -4, 437])('finds a clock that is %i s ahead', (skew) => {
  expect(skewsWith([skew, skew, skew])).toEqual({ 'n4.pcap': skew });
});

it('goes by most of the subscribers', () => {
  expect(skewsWith([0, 7, 7])).toEqual({ 'n4.pcap': 7 });
  expect([skewsWith([0, 0, 7]), skewsWith([0, 0, 7, 7]), skewsWith([3, 7, 12])]).toEqual([{}, {}, {}]);
});

it('leaves alone clocks that nearly agree, and planes in one file', () => {
  expect([
    skewsWith([0.02, 0.02]),
    skewsWith([0.2, 0.2]),
    skewsWith([-0.2, -0.2]),
    skewsWith([4, 4], 'n2.pcap'),
  ]).toEqual([{}, {}, {}, {}]);
});

it('believes one subscriber only for a drift or a time zone, since a test may be run twice', () => {
  expect([skewsWith([20]), skewsWith([3605]), skewsWith([437])]).toEqual([{ 'n4.pcap': 20 }, { 'n4.pcap': 3605 }, {}]);
});
