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

/** A file whose asks come so much later than those of `capture` with no skew. */
function lagging(name, side, lags, { isEcho = false, start = 0, end = 10 } = {}) {
  const asks = lags.map((lag, at) => ({ print: at + 1, time: at + 1 + lag, isEcho }));
  return { name, start, end, carried: { landmarks: { tunnelled: [], plain: [], [side]: asks } } };
}
const signalled = lagging('upf', 'tunnelled', Array(8).fill(0));
const millisecondsOf = (file, settled = new Map([['upf', 0]])) =>
  Object.fromEntries(
    [...trafficSkewsOf([file, signalled], settled)].map(([name, skew]) => [name, Math.round(skew * 1e4) / 10]),
  );

it.each([
  ['three asks that agree', [2, 2, 2], { gnb: 2000 }],
  ['two', [2, 2], {}],
  ['the middle one of them', [2.1, 1.9, 2], { gnb: 2000 }],
  ['three of five', [-9, 2, 2, 2, 9], { gnb: 2000 }],
  ['three of six', [-9, -8, 2, 2, 2, 9], {}],
  ['three that lie further apart than a UPF takes', [1.7, 2, 2.3], {}],
  ['a lag that still shows two packets to be copies', [0.02, 0.02, 0.02], {}],
  ['one that may not', [-0.03, -0.03, -0.03], { gnb: -30 }],
])('moves a second capture of N3 by %s, or not', (_, lags, skews) => {
  expect(millisecondsOf(lagging('gnb', 'tunnelled', lags))).toEqual(skews);
});

it.each([
  ['just before N3, to just after it', [-0.002, -0.001, 0], { n6: -2.5 }],
  ['at the same instant', [0, 0, 0], {}],
  ['as late as a UPF may pass them on', [0.2, 0.3, 0.3], {}],
  ['later than that', [0.3, 0.3, 0.4], { n6: 299.5 }],
])('moves N6 that has the packets %s, or not', (_, lags, skews) => {
  expect(millisecondsOf(lagging('n6', 'plain', lags))).toEqual(skews);
});

it.each([
  ['runs at the same time', 2, { gnb: 2000 }],
  ['begins after the other has ended', 11, {}],
  ['ends before the other begins', -11, {}],
])('moves a capture of N3 by its pings alone only if it %s', (_, lag, skews) => {
  const file = lagging('gnb', 'tunnelled', [lag, lag, lag], { isEcho: true, start: lag, end: lag + 10 });
  expect(millisecondsOf(file)).toEqual(skews);
});

it('holds a capture against the corrected clock of one with signalling', () => {
  const file = lagging('gnb', 'tunnelled', [-100, -100, -100], { isEcho: true, start: -100, end: -90 });
  expect(millisecondsOf(file, new Map([['upf', 102]]))).toEqual({ gnb: 2000 });
});

it('moves no capture that signalling has placed', () => {
  const settled = new Map([
    ['upf', 0],
    ['gnb', 0],
  ]);
  expect(millisecondsOf(lagging('gnb', 'tunnelled', [2, 2, 2]), settled)).toEqual({});
});

it('moves the rest of a rotated set with the file that signalling has placed', () => {
  const files = [capture('any-1', 0, 'tunnelled'), next('any-2', 10, 'tunnelled', [])];
  expect(skewsOf(files, new Map([['any-2', 7]]))).toEqual({ 'any-1': 7 });
});

it('goes by the latest clock of N3, with no signalling, and never by that of N6', () => {
  const files = [capture('n6', 109, 'plain'), capture('gnb', 100, 'tunnelled'), capture('upf', 105, 'tunnelled')];
  expect(skewsOf(files)).toEqual({ gnb: -5, n6: 4 });
});

it('does not take a capture of N6 to show that two runs of the same pings overlap', () => {
  const n6 = { ...capture('any', 0, 'none'), end: 700 };
  const files = [n6, capture('before', 0, 'tunnelled', true), capture('after', 600, 'tunnelled', true)];
  expect(skewsOf(files, new Map([['any', 0]]))).toEqual({});
});
