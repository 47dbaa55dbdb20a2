import { expect, it } from 'vitest';
import { answerIn, causeOf, failed, line, mm, rivalsIn } from '../../../e2e/support/scenario';

it('names the NRF that takes the PLMN for a foreign one, and not the NFs that it then cannot find', () => {
  const scenario = [line('nrf', 'plmn-foreign', { plmn: '001/01' }), line('amf', 'not-discovered', { about: 'ausf' })];
  const cause = causeOf(scenario);
  expect(answerIn(cause)).toEqual(['nrf', 'plmn-mismatch', 'medium', 'config nrf']);
  expect([cause.grounds[0].basis, rivalsIn(cause).sepp]).toEqual(['stated', 'open']);
});

it("leaves a roamer's SIM open as the reason at an AMF", () => {
  const cause = causeOf([line('amf', 'plmn-foreign'), failed('registration', 1, { cause: mm(95) })]);
  expect(answerIn(cause)).toEqual(['amf', 'plmn-mismatch', 'medium', 'config amf']);
  expect([cause.grounds[0].basis, rivalsIn(cause), cause.affected_count]).toEqual(['fits', { ue: 'open' }, 1]);
});
