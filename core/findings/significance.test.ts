import { expect, it } from 'vitest';
import { chanceOfExcess } from './significance';

const of = (failures, attempts) => ({ failures, attempts });

it.each([
  [of(3, 100), of(0, 100), 1 / 8],
  [of(8, 100), of(2, 100), (45 + 10 + 1) / 1024],
  [of(2, 100), of(1, 300), (3 * 3 + 1) / 64],
  [of(1, 100), of(9, 100), 1023 / 1024],
])('is the tail of the binomial distribution for %j against %j', (ours, theirs, chance) => {
  expect(chanceOfExcess(ours, theirs)).toBeCloseTo(chance, 12);
});

it('finds no excess without a failure, or with nothing to compare', () => {
  expect([chanceOfExcess(of(0, 10), of(5, 10)), chanceOfExcess(of(10, 10), of(0, 0))]).toEqual([1, 1]);
});

it('holds for counts whose terms lie beyond a double', () => {
  expect(chanceOfExcess(of(50_000, 1e6), of(50_000, 1e6))).toBeCloseTo(0.5, 2);
  expect(chanceOfExcess(of(52_000, 1e6), of(48_000, 1e6))).toBeLessThan(1e-30);
});
