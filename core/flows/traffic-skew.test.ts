import { expect, it } from 'vitest';
import { trafficSkewsOf } from './traffic-skew';

/** Ten seconds of the same four asks, by a clock that is `skew` ahead. */
function capture(name, skew, side, isEcho = false) {
  const asks = [1, 2, 3, 4].map((print) => ({ print, time: skew + print, isEcho }));
  return { name, start: skew, end: skew + 10, carried: { landmarks: { tunnelled: [], plain: [], [side]: asks } } };
}
const skewsOf = (captures, settled = new Map()) =>
  Object.fromEntries([...trafficSkewsOf(captures, settled)].map(([name, skew]) => [name, Math.round(skew)]));

it.each([-5, 3600])('moves a second file of N3 that is %i s off, and N6, to the clock of the signalling', (skew) => {
  const files = [capture('gnb', skew, 'tunnelled'), capture('n6', -30, 'plain'), capture('upf', 0, 'tunnelled')];
  expect(skewsOf([...files, capture('n2', 0, 'none')], new Map([['n2', 0]]))).toEqual({ gnb: skew, n6: -30 });
});

it('leaves alone the time that a UPF takes, and another run of the same pings', () => {
  expect(skewsOf([capture('n3', 0, 'tunnelled'), capture('n6', 0.01, 'plain')])).toEqual({});
  expect(skewsOf([capture('before', 0, 'tunnelled', true), capture('after', 600, 'tunnelled', true)])).toEqual({});
});

/** The next ten seconds of a rotated set, with these asks. */
function next(name, start, side, prints) {
  const asks = prints.map((print) => ({ print, time: start + print, isEcho: true }));
  return { name, start, end: start + 10, carried: { landmarks: { tunnelled: [], plain: [], [side]: asks } } };
}

it('moves all of a rotated set, though one file has too few asks to tell', () => {
  const n6 = [capture('n6-1', 7, 'plain'), next('n6-2', 17, 'plain', [5])];
  expect(skewsOf([capture('n3', 0, 'tunnelled'), ...n6])).toEqual({ 'n6-1': 7, 'n6-2': 7 });
});

it('moves no file of a set for the same pings from another phone', () => {
  const n6 = [capture('n6-1', 0.01, 'plain'), next('n6-2', 10.01, 'plain', [1, 2, 3])];
  expect(skewsOf([capture('n3', 0, 'tunnelled'), ...n6])).toEqual({});
});
