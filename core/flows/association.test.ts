import { expect, it } from 'vitest';
import { ADDRESSES, nas, proceduresIn, Wire } from '../../e2e/support/wire';
import { MM } from '../protocols/nas/names';
import { NGAP } from '../protocols/ngap/procedures';

const IDS = { ranUeId: 1, amfUeId: 7 };

it.each([0, 100])('frees both ids with the release, when the next holder comes %i s later', (later) => {
  const wire = new Wire();
  wire.ue(IDS).registers(1).isReleased();
  // The capture lacks the next holder's first message.
  wire
    .at(later + 1)
    .ue({ ranUeId: 1, amfUeId: 8 })
    .down(MM.registrationReject, { cause: 7 });
  wire.ue({ ranUeId: 2, amfUeId: 7 }).down(MM.serviceReject, { cause: 9 });
  expect(proceduresIn(wire)).toEqual([
    '1 registration completed',
    '? registration rejected amf 5GMM 7',
    '? service_request rejected amf 5GMM 9',
  ]);
});

it('gives a RAN id to whoever begins a connection with it, released or not', () => {
  const wire = new Wire();
  wire.ue(IDS).asksToRegister(1);
  wire.ue(IDS).isRejected(2, 7);
  expect(proceduresIn(wire)).toEqual(['1 registration abandoned', '2 registration rejected amf 5GMM 7']);
});

it('keeps the same ids on two gNBs apart', () => {
  const wire = new Wire();
  const [one, other] = [wire.ue(IDS).asksToRegister(1), wire.ue({ ...IDS, gnb: '10.0.1.2' }).asksToRegister(2)];
  one.down(MM.registrationReject, { cause: 7 });
  other.down(MM.registrationAccept);
  expect(proceduresIn(wire)).toEqual(['1 registration rejected amf 5GMM 7', '2 registration completed']);
});

it.each([{}, { ranUeId: undefined }, { amfUeId: undefined }])(
  'knows a UE that was quiet for minutes by either id (%j)',
  (ids) => {
    const wire = new Wire();
    const ue = wire.ue().registers(1);
    wire.until(20).until(40).until(300);
    ue.ngap(NGAP.uplinkNas, 'initiating', { ...ids, nas: [nas(MM.deregistrationRequest)] }).down(
      MM.deregistrationAccept,
    );
    expect(proceduresIn(wire)).toEqual(['1 registration completed', '1 deregistration completed']);
  },
);

it('forgets every id with the association, and says which end ended it', () => {
  const wire = new Wire();
  const ue = wire.ue().asksToRegister(1);
  wire.endAssociation(true);
  ue.down(MM.registrationReject, { cause: 7 });
  expect(proceduresIn(wire)).toEqual(['1 registration abandoned', '? registration rejected amf 5GMM 7']);
  expect([...wire.flows().happenings.values()]).toMatchObject([
    { kind: 'association-ended', nf: 'amf', address: ADDRESSES.amf },
  ]);
});

it('places each procedure in the cell where it began', () => {
  const wire = new Wire();
  const places = [
    [16, 1],
    [17, 1],
    [17, 2],
  ];
  const ue = wire.ue();
  for (const [cell, tac] of places)
    ue.ngap(NGAP.uplinkNas, 'initiating', { location: { plmn: '999/70', cell, tac }, nas: [nas(MM.serviceRequest)] });
  expect(Array.from(wire.flows().procedures.each(), ({ site }) => [site.location.cell, site.location.tac])).toEqual(
    places,
  );
});

it('still follows a procedure that stays open while the clock ticks on', () => {
  const wire = new Wire();
  const ue = wire.ue().asksToRegister(1);
  wire.until(10).until(20).until(30);
  ue.down(MM.registrationAccept);
  expect(proceduresIn(wire)).toEqual(['1 registration completed']);
});

it('remembers through a rest whether a phone is registered, and whether it has a session', () => {
  const wire = new Wire();
  const phones = [wire.ue().registers(1), wire.ue().registers(2).getsSession(), wire.ue().isRejected(3, 7)];
  wire.until(10).until(20).until(30);
  for (const ue of phones) ue.ngap(NGAP.uplinkNas, 'initiating', { cipheredBytes: 60 });
  expect(proceduresIn(wire).filter((each) => each.endsWith('hidden'))).toEqual(['1 session_establishment hidden']);
});

it('gives a RAN id that was never released to the phone that a path switch brings', () => {
  const wire = new Wire();
  wire.ue(IDS).registers(1);
  wire.ue({ ranUeId: 1, amfUeId: 9 }).ngap(NGAP.pathSwitch, 'initiating', { amfUeId: undefined, sourceAmfUeId: 9 });
  expect(proceduresIn(wire).at(-1)).toBe('? path_switch open');
});
