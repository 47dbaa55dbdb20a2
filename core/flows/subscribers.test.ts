import { expect, it } from 'vitest';
import { concealed, imsi } from '../../e2e/support/scenario';
import { ADDRESSES, proceduresIn, Wire } from '../../e2e/support/wire';
import { challengeOf } from '../protocols/identities';
import { MM } from '../protocols/nas/names';
import { NO_ONE, Subscribers } from './subscribers';

const comesBack = (wire, tmsi) => wire.ue().begin(MM.serviceRequest, { identity: { tmsi } }).down(MM.serviceAccept);
const RAND = 'ab'.repeat(16);

it('knows a phone again by its TMSI, until the AMF gives that to another', () => {
  const wire = new Wire();
  wire.ue().registers(1, 0xaa).isReleased();
  comesBack(wire, 0xaa);
  wire.ue().registers(2, 0xaa).isReleased();
  comesBack(wire, 0xaa);
  comesBack(wire, 0xbb);
  expect(proceduresIn(wire).map((each) => each[0])).toEqual(['1', '1', '2', '2', '?']);
});

it('names the earlier holder of a TMSI once it says who it is', () => {
  const wire = new Wire();
  comesBack(wire, 0xaa).isReleased();
  comesBack(wire, 0xaa).up(MM.identityResponse, { identity: { subscriber: imsi(3) } });
  expect(proceduresIn(wire)).toEqual(['3 service_request completed', '3 service_request completed']);
});

it("reveals a concealed SUCI by the UDM's answer", () => {
  const wire = new Wire();
  const ue = wire.ue().asksToRegister(concealed(1));
  wire
    .sbi('10.0.0.11', '10.0.0.12', `POST /nudm-ueau/v1/${concealed(1)}/security-information/generate-auth-data`)
    .answer(200, { json: { supi: imsi(4) } });
  ue.down(MM.authenticationReject);
  wire.ue().isRejected(concealed(2), 7);
  expect(proceduresIn(wire)).toEqual(['4 registration rejected amf', 'suci registration rejected amf 5GMM 7']);
  expect([...wire.flows().subscribers.revealed()]).toEqual([[concealed(1), imsi(4)]]);
});

it('joins N2 to SBI by the challenge', () => {
  const wire = new Wire();
  const ue = wire.ue().begin(MM.registrationRequest);
  wire
    .sbi(ADDRESSES.amf, '10.0.0.11', 'POST /nausf-auth/v1/ue-authentications', { json: { supiOrSuci: imsi(5) } })
    .answer(201, { json: { rand: RAND.toUpperCase() } });
  ue.down(MM.authenticationRequest, { challenge: challengeOf(Buffer.from(RAND, 'hex'), 0) }).down(
    MM.registrationAccept,
  );
  expect(proceduresIn(wire)).toEqual(['5 registration completed']);
});

it('takes a SUCI with the null scheme, bare digits and the SUPI for one subscriber', () => {
  const subscribers = new Subscribers();
  const all = ['suci-0-999-70-0000-0-0-0000000001', '999700000000001', imsi(1)].map((name) =>
    subscribers.named(name, 0),
  );
  expect([new Set(all).size, subscribers.nameOf(all[0]), subscribers.hasSupi(all[0])]).toEqual([1, imsi(1), true]);
});

it('never merges two SUPIs, nor anyone with nobody', () => {
  const subscribers = new Subscribers();
  const [one, other, suci] = [imsi(1), imsi(2), concealed(1)].map((name) => subscribers.named(name, 0));
  expect([
    subscribers.merge(suci, one),
    subscribers.merge(suci, other),
    subscribers.merge(one, NO_ONE),
    subscribers.merge(one, suci),
  ]).toEqual([true, false, false, true]);
  expect([suci, one, other].map((each) => subscribers.nameOf(each))).toEqual([1, 1, 2].map(imsi));
});

it('keeps apart two SUPIs that differ only in a leading zero', () => {
  const subscribers = new Subscribers();
  const names = ['imsi-001010000000001', 'imsi-01010000000001', 'imsi-1010000000001'];
  const each = names.map((name) => subscribers.named(name, 0));
  expect(each.map((one) => subscribers.nameOf(one))).toEqual(names);
  expect(names.map((name) => subscribers.named(name, 1))).toEqual(each);
});
