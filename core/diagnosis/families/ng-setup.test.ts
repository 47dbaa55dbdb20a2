import { expect, it } from 'vitest';
import { answerIn, answerTo, causeOf, completed, failed, line, mm, ngap, packets } from '../../../e2e/support/scenario';

const SERVED = { plmns: ['999/70'], tacs: [1], slices: [{ sst: 1 }] };
const offer = (details) => packets('offer', 'gnb', { address: '10.0.1.1', ...SERVED, ...details });
const refusal = (name = 'unknown-PLMN-or-SNPN') => failed('ng_setup', undefined, { cause: ngap(name) });
const accepted = (at, details) => [offer({ at, accepted: true, ...details }), completed('ng_setup', undefined, { at })];

it('gives the gNB back the TAC that was accepted', () => {
  const cause = causeOf([...accepted(50), offer({ tacs: [7] }), refusal()]);
  expect(answerIn(cause)).toEqual(['gnb', 'plmn-tac-mismatch', 'high', 'config gnb']);
  expect(cause.remedy.setting).toEqual({ key: 'tac', from: '7', to: '1' });
  expect(cause.comparison.map(({ odd }) => odd)).toEqual([true, false]);
});

it('sets no TAC when it is the PLMN that differs', () => {
  const { remedy } = causeOf([...accepted(50), offer({ plmns: ['001/01'], tacs: [7] }), refusal()]);
  expect([remedy.kind, remedy.setting]).toEqual(['config', undefined]);
});

it('names the AMF when it accepted the same values before', () => {
  expect(answerTo([...accepted(50), offer(), refusal()])).toEqual(['amf', 'plmn-tac-mismatch', 'high', 'config amf']);
});

it('tells a slice from an area', () => {
  expect(answerTo([offer(), refusal('slice-not-supported')])).toEqual([
    'gnb',
    'slice-mismatch',
    'medium',
    'config gnb',
  ]);
});

it("changes no file when it may be another gNB's", () => {
  const scenario = [...accepted(50, { address: '10.0.1.2' }), offer({ tacs: [7] }), refusal()];
  expect(answerTo(scenario)).toEqual(['gnb', 'plmn-tac-mismatch', 'high', 'manual']);
});

it('changes no file without the values, and accounts for the phones that find no cell', () => {
  const scenario = [
    line('amf', 'area-unserved'),
    line('amf', 'failed', { procedure: 'ng_setup' }),
    line('ue', 'no-cell', { at: 120 }),
  ];
  expect(answerTo(scenario)).toEqual(['gnb', 'plmn-tac-mismatch', 'medium', 'manual']);
});

it('is over when the same gNB comes back corrected, and not when another is accepted', () => {
  const refused = [offer({ tacs: [7] }), refusal()];
  expect(causeOf([...refused, ...accepted(150)]).over).toBe(true);
  expect(causeOf([...refused, ...accepted(150, { address: '10.0.1.2' })]).over).toBe(false);
});

it('is over when it was corrected twice, and not while it is refused again', () => {
  const twice = [
    offer({ tacs: [7] }),
    refusal(),
    ...accepted(150),
    offer({ tacs: [8], at: 200 }),
    failed('ng_setup', undefined, { at: 200 }),
  ];
  expect([causeOf(twice).over, causeOf([...twice, ...accepted(250)]).over]).toEqual([false, true]);
});

it('takes an overloaded AMF for no mismatch', () => {
  expect(causeOf([offer(), refusal('control-processing-overload')]).category).toBe('unknown');
});

it('takes an NG Setup that nobody answers for no refusal', () => {
  expect(causeOf([offer(), failed('ng_setup', undefined, { unanswered: true })]).category).toBe('unknown');
});

it('names the AMF when it refuses any gNB that it had accepted with the same values', () => {
  const another = offer({ address: '10.0.1.2', tacs: [7] });
  expect(causeOf([...accepted(50), offer(), another, refusal()]).nf).toBe('amf');
});

it("reads a registration that is refused for its area as the gNB's mismatch", () => {
  const cause = causeOf([failed('registration', 1, { cause: mm(12) }), completed('ng_setup', undefined, { at: 150 })]);
  expect(cause).toMatchObject({ nf: 'gnb', category: 'plmn-tac-mismatch', affected_count: 1, over: false });
});

it.each([
  ['at once', accepted(103)],
  ['with the same values', accepted(150, { tacs: [7] })],
  ['as one of two', [...accepted(150), ...accepted(160, { tacs: [2] })]],
])('takes a gNB that is accepted %s for no correction', (_, later) => {
  expect(causeOf([offer({ tacs: [7] }), refusal(), ...later]).over).toBe(false);
});
