import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { Budget } from './budget';
import { SctpSender } from './sctp-sender';

const ORIGIN = { file: 'n2.pcap', frame: 1, time: 0 };
// Mostly the next TSN, as on a real link, with repeats and jumps. The first is near the wrap.
const steps = fc.array(
  fc.oneof({ weight: 6, arbitrary: fc.constant(1) }, { weight: 1, arbitrary: fc.integer({ min: -9, max: 9 }) }),
  {
    maxLength: 200,
    size: 'max',
  },
);
const firsts = fc.constantFrom(7, 2 ** 31 - 40, -40);

it('takes each TSN once, and knows which the capture lacks, in any order and across the wrap', () => {
  const property = fc.property(firsts, steps, (first, moves) => {
    const [sender, seen] = [new SctpSender(new Budget()), new Set()];
    let place = 0;
    for (const move of [0, ...moves]) {
      place = Math.max(0, place + move);
      expect(sender.isNew((first + place) | 0, 0)).toBe(!seen.has(place));
      seen.add(place);
    }
    const last = Math.max(...seen);
    const lacking = Array.from({ length: last }, (_, at) => at).filter((at) => !seen.has(at));
    sender.acknowledge((first + last) | 0, ORIGIN);
    expect([...(sender.missed?.keys() ?? [])]).toEqual(lacking.map((at) => (first + at) | 0));
    expect(sender.isWhole).toBe(lacking.length === 0);
  });
  fc.assert(property, { seed: 13, numRuns: 200 });
});
