import { expect, it } from 'vitest';
import { answerTo, causeOf, line } from '../../../e2e/support/scenario';

it('names the first element to complain, and offers no change', () => {
  expect(answerTo([line('smf', 'error', { at: 101 }), line('pcf', 'error')])).toEqual([
    'pcf',
    'unexplained-error',
    'low',
    'manual',
  ]);
});

it('names the peer that the line is about', () => {
  expect(causeOf([line('smf', 'error', { about: 'upf' })])).toMatchObject({ nf: 'upf', category: 'unexplained-error' });
});

it('makes no second cause of an error beside a known fault', () => {
  expect(causeOf([line('smf', 'error'), line('amf', 'crash')]).category).toBe('crash');
});
