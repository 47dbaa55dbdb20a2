import { expect, it } from 'vitest';
import { answerIn, answerTo, causeOf, failed, line, rivalsIn } from '../../../e2e/support/scenario';

it('names the called end, leaves the caller open, and accounts for what is then not found', () => {
  const cause = causeOf([
    line('amf', 'tls-failed', { about: 'nrf' }),
    line('amf', 'not-registered', { about: 'nrf' }),
    failed('registration', 1),
  ]);
  expect([...answerIn(cause), rivalsIn(cause).amf, cause.affected_count]).toEqual([
    'nrf',
    'tls-failure',
    'medium',
    'manual',
    'open',
    1,
  ]);
});

it('only hints when the line names no peer', () => {
  expect(answerTo([line('amf', 'tls-failed', { about: null })])).toEqual(['amf', 'tls-failure', 'low', 'manual']);
});
