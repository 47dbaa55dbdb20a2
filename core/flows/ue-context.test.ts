import { expect, it } from 'vitest';
import { mm } from '../../e2e/support/scenario';
import { nas, proceduresIn, resource, Wire } from '../../e2e/support/wire';
import { MM, SM } from '../protocols/nas/names';
import { NGAP } from '../protocols/ngap/procedures';

function after(steps) {
  const wire = new Wire();
  steps(wire.ue());
  return wire;
}

const challenged = (ue) => ue.asksToRegister(1).down(MM.authenticationRequest);
const secured = (ue) =>
  challenged(ue).up(MM.authenticationResponse).down(MM.securityModeCommand, { integrity: 2, ciphering: 1 });
const cipheredUp = (ue, cipheredBytes) => ue.ngap(NGAP.uplinkNas, 'initiating', { cipheredBytes });
const cipheredDown = (ue) => ue.ngap(NGAP.downlinkNas, 'initiating', { cipheredBytes: 12 });
const radio = { group: 'radioNetwork', name: 'unspecified' };

it.each([
  ['rejected amf 5GMM 7', 'identification', (ue) => ue.isRejected(1, 7).isReleased()],
  [
    'rejected amf 5GMM 20',
    'authentication',
    (ue) => challenged(ue).up(MM.authenticationFailure, { cause: 20 }).down(MM.authenticationReject),
  ],
  ['rejected ue 5GMM 20', 'authentication', (ue) => challenged(ue).up(MM.authenticationFailure, { cause: 20 })],
  ['open', 'authentication', (ue) => challenged(ue).up(MM.authenticationFailure, { cause: 21 })],
  [
    'rejected ue 5GMM 24',
    'security',
    (ue) => secured(ue).up(MM.securityModeReject, { cause: 24 }).down(MM.registrationReject, { cause: 95 }),
  ],
  [
    'rejected amf 5GMM 62',
    'subscription',
    (ue) => secured(ue).up(MM.securityModeComplete).down(MM.registrationReject, { cause: 62 }),
  ],
  ['rejected amf 5GMM 95', 'identification', (ue) => ue.asksToRegister(1).down(MM.status, { cause: 95 })],
  ['rejected amf', 'identification', (ue) => ue.asksToRegister(1).isReleased()],
  ['abandoned', 'authentication', (ue) => challenged(ue).isReleased()],
  ['unanswered ue', 'authentication', (ue) => challenged(ue).at(6).down(MM.authenticationRequest).at(12).isReleased()],
  ['hidden', 'subscription', (ue) => cipheredDown(cipheredUp(secured(ue), 40)).isReleased()],
  ['completed', 'subscription', (ue) => cipheredUp(secured(ue), 40).ngap(NGAP.initialContextSetup, 'initiating')],
  [
    'rejected gnb NGAP radioNetwork/unspecified',
    'identification',
    (ue) => ue.registers(1).ngap(NGAP.initialContextSetup, 'unsuccessful', { cause: radio }),
  ],
])('ends a registration as "%s" at %s', (outcome, stage, steps) => {
  const flows = after(steps).flows();
  expect([proceduresIn(flows), flows.procedures.book.at(1).stage]).toEqual([[`1 registration ${outcome}`], stage]);
});

it('notes a resynchronisation that works, and the algorithms', () => {
  const flows = after((ue) =>
    challenged(ue)
      .up(MM.authenticationFailure, { cause: 21 })
      .down(MM.authenticationRequest)
      .up(MM.authenticationResponse)
      .down(MM.securityModeCommand, { integrity: 2, ciphering: 1 })
      .down(MM.registrationAccept),
  ).flows();
  expect(flows.procedures.book.at(1)).toMatchObject({
    outcome: 'completed',
    challenge: undefined,
    integrity: 2,
    ciphering: 1,
  });
  expect([...flows.happenings.values()]).toMatchObject([{ kind: 'resynchronised', cause: mm(21) }]);
});

const returned = { nas: [nas(MM.downlinkTransport, { cause: 91 }), nas(SM.establishmentRequest, { sessionId: 1 }, 1)] };
const session = { sessionId: 1 };

it.each([
  [['session_establishment completed'], (ue) => ue.asksForSession().getsSession()],
  [
    ['session_establishment rejected gnb NGAP radioNetwork/unspecified'],
    (ue) => ue.asksForSession().getsSession(1, { failure: radio }),
  ],
  [
    ['session_establishment rejected smf 5GSM 26'],
    (ue) => ue.asksForSession().down(SM.establishmentReject, { ...session, cause: 26 }),
  ],
  [
    ['session_establishment rejected amf 5GMM 91'],
    (ue) => ue.asksForSession().ngap(NGAP.downlinkNas, 'initiating', returned),
  ],
  [['session_establishment rejected amf 5GMM 90'], (ue) => ue.asksForSession().down(MM.status, { cause: 90 })],
  [
    ['session_establishment completed', 'session_establishment rejected amf 5GMM 90'],
    (ue) => ue.asksForSession(1).asksForSession(2).down(MM.status, { cause: 90 }).getsSession(1),
  ],
  [
    ['session_establishment unanswered amf', 'session_establishment open'],
    (ue) => ue.asksForSession().at(16).asksForSession(),
  ],
  [
    ['session_establishment abandoned', 'deregistration completed'],
    (ue) => ue.asksForSession().up(MM.deregistrationRequest, { switchOff: true }),
  ],
  [['deregistration open'], (ue) => ue.up(MM.deregistrationRequest)],
  [['deregistration completed'], (ue) => ue.up(MM.deregistrationRequest).isReleased()],
  [['session_release completed'], (ue) => ue.up(SM.releaseRequest, session).down(SM.releaseCommand, session)],
  [
    ['session_modification completed'],
    (ue) => ue.up(SM.modificationRequest, session).down(SM.modificationCommand, session),
  ],
  [
    ['session_modification rejected smf 5GSM 43'],
    (ue) => ue.up(SM.modificationRequest, session).down(SM.modificationReject, { ...session, cause: 43 }),
  ],
  [['session_establishment hidden'], (ue) => cipheredUp(ue, 60)],
  [[], (ue) => cipheredUp(ue, 10)],
  [
    ['session_establishment completed'],
    (ue) =>
      cipheredUp(ue, 60)
        .ngap(NGAP.sessionSetup, 'initiating', { cipheredBytes: 90, sessions: [resource(1)] })
        .ngap(NGAP.sessionSetup, 'successful', { sessions: [resource(1)] }),
  ],
  [
    ['service_request completed'],
    (ue) =>
      ue.up(MM.serviceRequest).ngap(NGAP.sessionSetup, 'initiating', { cipheredBytes: 20, sessions: [resource(1)] }),
  ],
])('follows a registered phone to %j', (procedures, steps) => {
  expect(proceduresIn(after((ue) => steps(ue.registers(1)))).slice(1)).toEqual(procedures.map((each) => `1 ${each}`));
});

it('notes what the network does unasked', () => {
  const wire = after((ue) =>
    ue
      .registers(1)
      .down(SM.establishmentAccept, { ...session, cause: 50 })
      .down(SM.releaseCommand, session)
      .down(MM.networkDeregistrationRequest),
  );
  expect(Array.from(wire.flows().happenings.values(), ({ kind, nf }) => `${nf} ${kind}`)).toEqual([
    'smf limited-session',
    'smf released-by-network',
    'amf released-by-network',
  ]);
});

it('concludes nothing for good in a snapshot', () => {
  const wire = new Wire();
  const ue = wire.ue().asksToRegister(1);
  expect(proceduresIn(wire.until(20))).toEqual(['1 registration unanswered amf']);
  ue.down(MM.registrationAccept);
  expect(proceduresIn(wire)).toEqual(['1 registration completed']);
});

it('waits for the phone after an Identity request, and for the AMF after its response', () => {
  const asked = (ue) => ue.asksToRegister(1).down(MM.identityRequest);
  expect(proceduresIn(after(asked).until(20))).toEqual(['1 registration unanswered ue']);
  expect(proceduresIn(after((ue) => asked(ue).up(MM.identityResponse)).until(20))).toEqual([
    '1 registration unanswered amf',
  ]);
});

it('takes from the accept the DNN that the request left to the network', () => {
  const wire = after((ue) =>
    ue
      .registers(1)
      .up(SM.establishmentRequest, session)
      .down(SM.establishmentAccept, { ...session, dnn: 'iot' }),
  );
  expect(wire.flows().procedures.book.at(2).dnn).toBe('iot');
});

it('does not lay a 5GMM status to the session that was then accepted', () => {
  const wire = after((ue) =>
    ue.registers(1).asksForSession(1).asksForSession(2).down(MM.status, { cause: 90 }).getsSession(1),
  );
  expect(proceduresIn(wire.endAssociation(false)).slice(1)).toEqual([
    '1 session_establishment completed',
    '1 session_establishment rejected amf 5GMM 90',
  ]);
});

it.each([
  [[6], false, 'completed'],
  [[6, 12, 18, 24], false, 'unanswered ue'],
  [[6, 12], true, 'completed'],
])('follows a Registration accept that is sent again at %j s, and completed: %s', (times, isCompleted, outcome) => {
  const wire = new Wire();
  const ue = wire.ue().registers(1);
  for (const time of times) ue.at(time).down(MM.registrationAccept);
  if (isCompleted) ue.up(MM.registrationComplete);
  expect(proceduresIn(wire.until(30))).toEqual([`1 registration ${outcome}`]);
});
