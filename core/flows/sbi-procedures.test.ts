import { describe, expect, it } from 'vitest';
import { imsi } from '../../e2e/support/scenario';
import { proceduresIn, Wire } from '../../e2e/support/wire';

const [AMF, SMF, AUSF, UDM, PCF, UDR, SCP] = ['5', '4', '11', '12', '13', '20', '200'].map((last) => `10.0.0.${last}`);
const CREATE = 'POST /nsmf-pdusession/v1/sm-contexts';
const TRANSFER = `POST /namf-comm/v1/ue-contexts/${imsi(1)}/n1-n2-messages`;

const authenticates = (wire) =>
  wire.sbi(AMF, AUSF, 'POST /nausf-auth/v1/ue-authentications', { json: { supiOrSuci: imsi(1) } });
const asksVector = (wire) =>
  wire.sbi(AUSF, UDM, `POST /nudm-ueau/v1/${imsi(1)}/security-information/generate-auth-data`);
const asksKeys = (wire) =>
  wire.sbi(UDM, UDR, `GET /nudr-dr/v1/subscription-data/${imsi(1)}/authentication-data/authentication-subscription`);
const confirms = (wire) => wire.sbi(AMF, AUSF, `PUT /nausf-auth/v1/ue-authentications/${imsi(1)}/5g-aka-confirmation`);
const enrols = (wire) => wire.sbi(AMF, UDM, `PUT /nudm-uecm/v1/${imsi(1)}/registrations/amf-3gpp-access`);
const asksPolicy = (wire) =>
  wire.sbi(AMF, PCF, 'POST /npcf-am-policy-control/v1/policies', { json: { supi: imsi(1) } });
const creates = (wire, json) => wire.sbi(AMF, SMF, CREATE, { json: { supi: imsi(1), pduSessionId: 1, ...json } });
const transfers = (wire, pduSessionId = 1, parts) => wire.sbi(SMF, AMF, TRANSFER, { json: { pduSessionId }, ...parts });

function after(steps) {
  const wire = new Wire();
  steps(wire);
  return wire;
}
const firstOf = (wire) => wire.flows().procedures.book.at(1);

describe('a registration', () => {
  it.each([
    ['the call to the AUSF', authenticates, 'ausf'],
    ['the call for a vector', asksVector, 'udm'],
    ['the call for the keys', asksKeys, 'udr'],
  ])('begins with %s, and waits for its server', (_, begins, turn) => {
    expect(firstOf(after(begins))).toMatchObject({ kind: 'registration', stage: 'identification', turn });
  });

  it.each([confirms, enrols, asksPolicy])('does not begin with a later step: %#', (step) => {
    expect(proceduresIn(after((wire) => step(wire).answer(200)))).toEqual([]);
  });

  it.each([
    ['each NF has passed the call on', (wire) => [asksVector(wire), asksKeys(wire)], ['open']],
    [
      'the challenge is met',
      (wire) => confirms(wire).answer(200, { json: { authResult: 'AUTHENTICATION_SUCCESS' } }),
      ['open'],
    ],
    ['the PCF has given a policy', (wire) => asksPolicy(wire).answer(201), ['completed']],
    [
      'it was enrolled, and the PCF refuses',
      (wire) => [enrols(wire).answer(201), asksPolicy(wire).answer(403)],
      ['rejected pcf HTTP 403'],
    ],
    [
      'it was enrolled, and begins again',
      (wire) => [enrols(wire).answer(201), authenticates(wire)],
      ['completed', 'open'],
    ],
    [
      'it was refused, and is enrolled all the same',
      (wire) => [confirms(wire).answer(403), enrols(wire).answer(201)],
      ['rejected ausf HTTP 403'],
    ],
    [
      'two calls fail, the inner one first',
      (wire) => [asksVector(wire), asksKeys(wire)].reverse().map((call, at) => call.answer([404, 500][at])),
      ['rejected udr HTTP 404'],
    ],
    [
      'the UDM only quotes a failed authentication',
      (wire) => enrols(wire).answer(201, { json: { last: 'AUTHENTICATION_FAILURE' } }),
      ['completed'],
    ],
  ])('is followed when %s', (_, steps, outcomes) => {
    const wire = after((own) => [authenticates(own).answer(201), steps(own)]);
    expect(proceduresIn(wire)).toEqual(outcomes.map((each) => `1 registration ${each}`));
  });

  it.each([
    ['the challenge has gone out', () => {}, { stage: 'identification', turn: 'ue' }],
    ['its answer is passed on', confirms, { stage: 'authentication' }],
    ['it is enrolled', enrols, { stage: 'subscription' }],
  ])('has got so far when %s', (_, step, state) => {
    expect(firstOf(after((wire) => [authenticates(wire).answer(201), step(wire)]))).toMatchObject(state);
  });

  it('is complete once the UE asks for a session', () => {
    const wire = after((own) => [authenticates(own).answer(201), creates(own)]);
    expect(proceduresIn(wire)).toEqual(['1 registration completed', '1 session_establishment open']);
  });

  it.each([
    [11, 'rejected udm HTTP 403'],
    [13, 'open'],
  ])('takes a refusal %i s after its last call for its own, or not', (seconds, outcome) => {
    const wire = after((own) => [authenticates(own).answer(201), enrols(own.at(seconds)).answer(403)]);
    expect(proceduresIn(wire)).toEqual([`1 registration ${outcome}`]);
  });
});

describe('a session', () => {
  it.each([
    ['the SMF has only taken the request', () => {}, ['open']],
    ['the AMF takes its answer', (wire) => transfers(wire).answer(200), ['completed']],
    ['that comes a minute later', (wire) => transfers(wire.at(60)).answer(200), ['completed']],
    ['that comes after the UE has given up', (wire) => transfers(wire.at(90)).answer(200), ['unanswered smf']],
    ['the answer is for another session', (wire) => transfers(wire, 2).answer(200), ['open']],
    ['the AMF refuses the answer', (wire) => transfers(wire).answer(404), ['rejected amf HTTP 404']],
    [
      'the AMF refuses a later message',
      (wire) => [transfers(wire).answer(200), transfers(wire).answer(404)],
      ['completed'],
    ],
    [
      'a second one is asked for, and answered',
      (wire) => [creates(wire, { pduSessionId: 2 }), transfers(wire, 2).answer(200)],
      ['open', 'completed'],
    ],
    [
      'it is asked for again after its timer, and answered',
      (wire) => [creates(wire.at(17)), transfers(wire).answer(200)],
      ['unanswered smf', 'completed'],
    ],
  ])('is followed when %s', (_, steps, outcomes) => {
    const wire = after((own) => [creates(own).answer(201), steps(own)]);
    expect(proceduresIn(wire)).toEqual(outcomes.map((each) => `1 session_establishment ${each}`));
  });

  it("is nobody's procedure where the request names no subscriber", () => {
    expect(proceduresIn(after((wire) => creates(wire, { supi: undefined }).answer(201)))).toEqual([]);
  });

  it('is complete when its answer has gone through an SCP', () => {
    const wire = after((own) => creates(own).answer(201));
    const json = { pduSessionId: 1 };
    const outer = wire.sbi(SMF, SCP, TRANSFER, { json, targetApiRoot: `http://${AMF}:7777` });
    wire.sbi(SCP, AMF, TRANSFER, { json }).answer(200);
    expect(proceduresIn(wire)).toEqual(['1 session_establishment completed']);
    outer.answer(200);
    expect(proceduresIn(wire)).toEqual(['1 session_establishment completed']);
  });

  it.each([
    ['Internet', 'internet'],
    ['\u0003ims\u0008operator', 'ims.operator'],
  ])('has the DNN %j as %s', (dnn, read) => expect(firstOf(after((wire) => creates(wire, { dnn }))).dnn).toBe(read));

  it.each([
    ['one is under way', () => {}, ['smf', 'udm']],
    ['two are', (wire) => creates(wire, { pduSessionId: 2 }), ['smf']],
    [
      'the other is over',
      (wire) => [creates(wire, { pduSessionId: 2 }), transfers(wire, 2).answer(200)],
      ['smf', 'udm'],
    ],
  ])('is served by whom the SMF calls, or not, when %s', (_, steps, servers) => {
    const wire = after((own) => [creates(own).answer(201), steps(own)]);
    wire.sbi(SMF, UDM, `GET /nudm-sdm/v2/${imsi(1)}/sm-data`, { userAgent: 'SMF' }).answer(200);
    wire.sbi(AMF, PCF, `GET /npcf-ue-policy-control/v1/${imsi(1)}`, { userAgent: 'AMF' }).answer(200);
    const { instances, procedures } = wire.flows();
    expect(instances.serving(procedures.book.at(1).servers.parties).map(({ nf }) => nf)).toEqual(servers);
  });
});
