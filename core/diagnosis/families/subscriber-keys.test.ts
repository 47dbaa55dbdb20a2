import { expect, it } from 'vitest';
import {
  answerIn,
  answerTo,
  causeOf,
  completed,
  concealed,
  failed,
  imsi,
  line,
  mm,
  rivalsIn,
} from '../../../e2e/support/scenario';

const refuses = (details, who = 1) => failed('registration', who, { stage: 'authentication', ...details });

it.each([
  ['a MAC failure', [refuses({ challenge: mm(20) })]],
  ['a missing separation bit', [refuses({ cause: mm(26) })]],
  ['a bare Authentication reject', [refuses()]],
  ["the log's word of a wrong RES*", [line('ausf', 'key-mismatch', { who: 1 })]],
])('reseeds the one subscriber for %s, and leaves the SIM open', (_, scenario) => {
  const cause = causeOf([...scenario, completed('registration', 2)]);
  expect(answerIn(cause)).toEqual(['udr', 'key-mismatch', 'medium', 'reseed']);
  expect([cause.remedy.supis, rivalsIn(cause)]).toEqual([[imsi(1)], { ue: 'open' }]);
});

it('reseeds nobody who is known only by a concealed SUCI', () => {
  expect(causeOf([refuses({ cause: mm(20) }, concealed(1))])).toMatchObject({
    affected_count: 0,
    affected_concealed: 1,
    remedy: { kind: 'manual' },
  });
});

it('does not reseed after a failed resynchronisation, which would reset the SQN again', () => {
  const cause = causeOf([refuses({ challenge: mm(21), cause: mm(111) })]);
  expect([...answerIn(cause), rivalsIn(cause).udm]).toEqual(['udr', 'key-mismatch', 'medium', 'manual', 'open']);
  expect(causeOf([line('udm', 'key-mismatch', { who: 1, resync: true })]).remedy.kind).toBe('manual');
});

it('tells a sequence number that stays out of step from a wrong key', () => {
  expect(answerTo([refuses({ cause: mm(21) })])).toEqual(['udr', 'sqn-out-of-step', 'medium', 'manual']);
});

it('takes a phone that gives up after a MAC failure for no second fault', () => {
  expect(causeOf([refuses({ cause: mm(20) }), line('ue', 'sqn-stuck', { who: 1, at: 115 })]).category).toBe(
    'key-mismatch',
  );
});

it('changes nothing once the subscriber registers', () => {
  const cause = causeOf([refuses({ cause: mm(20) }), completed('registration', 1, { at: 150 })]);
  expect(cause).toMatchObject({ category: 'key-mismatch', healed: true, remedy: { kind: 'manual' } });
});

it('does not read a key into a protocol error or a silence', () => {
  expect(causeOf([refuses({ cause: mm(111) })]).category).toBe('unknown');
  expect(causeOf([refuses({ unanswered: true })]).category).toBe('unknown');
});
