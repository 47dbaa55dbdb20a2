import { expect, it } from 'vitest';
import { completed, fateOf, line } from '../../../e2e/support/scenario';

const error = (details) => line('smf', 'error', details);
const works = (at, who = 9) => completed('registration', who, { at });

it.each([
  ['its own subscriber went on to complete', [error({ who: 1 }), works(300, 1)]],
  ['it ceased before later procedures completed', [error({ count: 50 }), works(300)]],
  ['it came while the last procedure was completing', [error(), works(100)]],
  ['it came as a phone left', [error(), completed('deregistration', 1, { at: 97 })]],
  ['elements were being stopped', [error({ count: 50 }), works(10), line('upf', 'left', { at: 90 })]],
  ['it came long before a fault', [error(), line('amf', 'crash', { at: 500 })]],
])('excuses an error when %s', (_, scenario) => {
  expect(fateOf(...scenario)).toBe('excused');
});

it.each([
  ['names a subscriber who completes nothing afterwards', [error({ who: 1 }), works(50, 1), works(300)]],
  ['goes on after the last success', [error({ count: 3, until: 400 }), works(300)]],
  ['is all that there is to see', [error()]],
  ['is followed only by an NG Setup', [error(), completed('ng_setup', undefined, { at: 300 })]],
  ['came long after elements were stopped', [error({ count: 3 }), works(10), line('upf', 'left', { at: 60 })]],
  ['comes hours after an earlier fault was over', [error({ count: 3, at: 9000 }), line('amf', 'crash'), works(500)]],
])('raises an alarm for an error that %s', (_, scenario) => {
  expect(fateOf(...scenario)).toBe('alarm');
});

it('leaves unexplained a slight error, and one of no known element', () => {
  expect(fateOf(error({ count: 2 }), works(50))).toBe('unexplained');
  expect(fateOf(line(null, 'error', { count: 50 }))).toBe('unexplained');
});

it('keeps an error beside a fault as a clue to it', () => {
  expect(fateOf(error(), line('amf', 'crash', { at: 125 }))).toBe('clue');
});
