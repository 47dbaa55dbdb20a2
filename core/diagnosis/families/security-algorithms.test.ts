import { expect, it } from 'vitest';
import { answerTo, causeOf, completed, failed, line, mm } from '../../../e2e/support/scenario';

const refused = (details) =>
  failed('registration', 1, { about: 'ue', stage: 'security', cause: mm(24), integrity: 2, ...details });
const others = completed('registration', 2, { at: 90 });

it('names the AMF that selects null integrity, whoever else registers', () => {
  expect(answerTo([refused({ integrity: 0 }), others])).toEqual(['amf', 'security-algorithms', 'high', 'config amf']);
});

it('names the phone when others agree with the same AMF', () => {
  expect(answerTo([refused(), others])).toEqual(['ue', 'security-algorithms', 'medium', 'manual']);
});

it('names the AMF when nobody has registered lately', () => {
  expect(answerTo([refused(), completed('registration', 2, { at: 10 })])).toEqual([
    'amf',
    'security-algorithms',
    'medium',
    'config amf',
  ]);
});

it('names the phone that leaves the AMF with nothing but NIA0', () => {
  expect(causeOf([line('amf', 'algorithm-refused', { who: 1, integrity: 0 }), others]).nf).toBe('ue');
});

it('goes by the stage where the phone gives no known cause, unless it only fell silent', () => {
  expect(causeOf([refused({ cause: undefined })]).category).toBe('security-algorithms');
  expect(causeOf([refused({ cause: undefined, unanswered: true })]).category).toBe('misbehaving-ue');
  expect(causeOf([refused({ cause: mm(90), about: 'amf' })]).category).toBe('unknown');
});

it.each([
  ['the phone refuses NIA2 and NEA3', 'ue', 2, /ciphering algorithm first/],
  ['the phone ignores NIA0', 'amf', 0, /^Put NIA2 first/],
  ['the AMF gives up a command with NIA2', 'amf', 2, /^Change nothing yet/],
])('never asks for what is selected already, where %s', (_, about, integrity, step) => {
  const reject = failed('registration', 1, { about, cause: mm(24), stage: 'security', integrity, ciphering: 3 });
  expect(causeOf([reject]).remedy.steps[0]).toMatch(step);
});
