import { expect, it } from 'vitest';
import {
  answerIn,
  answerTo,
  call,
  causeOf,
  completed,
  concealed,
  EPOCH,
  failed,
  http,
  imsi,
  line,
  mm,
  rivalsIn,
} from '../../../e2e/support/scenario';

const rejected = (who, details) => failed('registration', who, { cause: mm(7), stage: 'identification', ...details });
const unknown = (who) => [call('udm', 'subscriber-unknown', 'udr', { who }), rejected(who)];
const others = completed('registration', 2, { at: 110 });
const ROAMER = 'imsi-001010000000001';

it('provisions the subscriber whom the UDR does not find, while others register', () => {
  const cause = causeOf([...unknown(1), others]);
  expect(answerIn(cause)).toEqual(['udr', 'unknown-subscriber', 'high', 'reseed']);
  expect(cause.remedy).toMatchObject({ count: 1, supis: [imsi(1)] });
});

it('leaves the database open when nobody else registers', () => {
  const cause = causeOf(unknown(1));
  expect([cause.confidence, rivalsIn(cause)]).toEqual(['medium', { mongodb: 'open' }]);
});

it('has the database checked first, when several are unknown and nobody registers', () => {
  expect(answerTo([...unknown(1), ...unknown(3)])).toEqual(['udr', 'unknown-subscriber', 'medium', 'manual']);
});

it('offers no change for the cause code alone, and ignores that code after authentication', () => {
  expect(answerTo([rejected(1), others])).toEqual(['udr', 'unknown-subscriber', 'low', 'manual']);
  expect(causeOf([rejected(1, { stage: 'subscription' })]).category).toBe('unknown');
});

it('leaves the key open for an illegal UE, unless it is refused before authentication', () => {
  const rivalsAt = (stage) => rivalsIn(causeOf([rejected(1, { cause: mm(3), stage })]));
  expect([rivalsAt(undefined).ue, rivalsAt('identification').ue]).toEqual(['open', undefined]);
});

it("never provisions another network's SIM", () => {
  expect(answerTo([...unknown(ROAMER), others])).toEqual(['ue', 'foreign-subscriber', 'high', 'manual']);
  expect(causeOf([...unknown([1, ROAMER]), others]).remedy.supis).toEqual([imsi(1)]);
});

it('changes nothing once the subscriber registers', () => {
  expect(causeOf([...unknown(1), completed('registration', 1, { at: 150 })])).toMatchObject({
    healed: true,
    remedy: { kind: 'manual' },
  });
});

it('tells a record that lacks a part from a wrong slice', () => {
  const scenario = [
    call('udm', 'error-response', 'udr', { who: 1, cause: http(404) }),
    rejected(1, { cause: mm(62), stage: 'subscription' }),
  ];
  expect(answerTo(scenario)).toEqual(['udr', 'incomplete-subscriber', 'high', 'reseed']);
});

it("takes a 404 in the UDM's log for the whole record", () => {
  const scenario = [line('udm', 'error-response', { about: 'udr', who: 1, cause: http(404) })];
  expect(answerTo(scenario)).toEqual(['udr', 'unknown-subscriber', 'medium', 'reseed']);
});

it("takes that 404 for the missing part when the UDR's log says that one is missing", () => {
  const scenario = [
    line('udm', 'error-response', { about: 'udr', who: 1, cause: http(404) }),
    line('udr', 'subscriber-incomplete', { who: 1 }),
  ];
  expect(answerTo(scenario)).toEqual(['udr', 'incomplete-subscriber', 'high', 'reseed']);
});

it('leaves the SUCI keys open when N2 alone shows a concealed subscriber refused', () => {
  expect([rivalsIn(causeOf([rejected(concealed(1))])), rivalsIn(causeOf([rejected(1)]))]).toEqual([
    { mongodb: 'open', udm: 'open' },
    { mongodb: 'open' },
  ]);
});

it('provisions nobody while several are not found and none registers, as when the database is away', () => {
  expect(answerTo(unknown([1, 3]))).toEqual(['udr', 'unknown-subscriber', 'medium', 'manual']);
  expect(answerTo([...unknown([1, 3]), others])[3]).toBe('reseed');
});

it('is not sure that a logged SIM is foreign by the PLMN of a capture from another time', () => {
  const logged = [
    line('udr', 'subscriber-unknown', { who: ROAMER }),
    line('amf', 'failed', { procedure: 'registration', who: ROAMER }),
  ];
  const captured = (from) => ({
    sources: [{ kind: 'capture', name: 'a', frames: 9, start: EPOCH + from, end: EPOCH + from + 60 }],
  });
  expect([70, 900].map((from) => causeOf(logged, captured(from)).confidence)).toEqual(['high', 'medium']);
});

it('provisions only those who have not registered since', () => {
  const cause = causeOf([...unknown([1, 3]), others, completed('registration', 3, { at: 150 })]);
  expect(cause.remedy.supis).toEqual([imsi(1)]);
});

it.each([
  [1, { title: 'Subscriber not provisioned, since recovered', healed: true }],
  [2, { title: 'Subscriber not provisioned', healed: false }],
])('takes a logged registration of subscriber %d, hours later, for a recovery only if it is the same', (who, cause) => {
  const scenario = [
    line('udr', 'subscriber-unknown', { who: 1 }),
    line('amf', 'failed', { procedure: 'registration', who: 1, cause: mm(11) }),
    line('amf', 'completed', { procedure: 'registration', who, at: 10_000 }),
  ];
  expect(causeOf(scenario)).toMatchObject(cause);
});

it.each([
  ['imsi-999700000000003', 'reseed'],
  ['imsi-9997000000003', 'manual'],
])('offers to write the record of %s only if the action takes that IMSI', (who, kind) => {
  expect(causeOf([line('udr', 'subscriber-unknown', { who })]).remedy.kind).toBe(kind);
});
