import { expect, it } from 'vitest';
import { answerIn, answerTo, causeOf, completed, imsi, line } from '../../../e2e/support/scenario';

const noAmf = line('gnb', 'slice-unserved', { count: 3 });
const others = completed('registration', 2, { at: 110 });
const givesUp = (procedure) => line('ue', 'failed', { about: null, procedure, unanswered: true, who: 1, at: 115 });

it('names the phone whose slice no AMF serves, while others register', () => {
  const cause = causeOf([noAmf, others, givesUp('registration')]);
  expect(answerIn(cause)).toEqual(['ue', 'amf-selection', 'low', 'manual']);
  expect(cause.affected_sample).toEqual([imsi(1)]);
});

it('names the gNB when the phone had registered', () => {
  expect(answerTo([noAmf, others, givesUp('service_request')])).toEqual(['gnb', 'amf-selection', 'low', 'manual']);
});

it('leaves it to the slices when nobody registers afterwards', () => {
  expect(causeOf([noAmf, completed('registration', 2, { at: 50 })])).toMatchObject({
    nf: 'gnb',
    category: 'slice-mismatch',
  });
});
