import { expect, it } from 'vitest';
import { imsi } from '../../../e2e/support/scenario';
import { Wire } from '../../../e2e/support/wire';
import { NGAP } from '../../protocols/ngap/procedures';
import { Secrecy } from '../../protocols/secrecy';
import { captureNotes, describeHidden, describeTraffic, isFourG } from './notes';
import { tlsNotes } from './secrecy';

const tally = { count: 37, first: { file: 'a.pcap', frame: 9 } };

function secrecyOf(hide) {
  const secrecy = new Secrecy();
  for (let at = 0; at < tally.count; at++) hide(secrecy, at);
  return secrecy;
}

function flowsWith({ losses, capture, quality } = {}, steps = () => {}) {
  const wire = new Wire();
  steps(wire.ue().registers(1));
  const flows = wire.flows();
  return {
    ...flows,
    losses: { ...flows.losses, ...losses },
    captures: [{ ...flows.captures[0], ...capture }],
    quality: { ...flows.quality, ...quality },
  };
}

it('has nothing to say of a whole capture', () => {
  expect([captureNotes(flowsWith()), describeHidden(flowsWith())]).toEqual([[], undefined]);
});

it.each([
  [/truncated.* 37 /, { capture: { ending: 'cut', frames: 37 } }],
  [/damaged.* 37/, { capture: { ending: 'damaged', frames: 37 } }],
  [/snap.* 37 /, { capture: { snappedFrames: 37 } }],
  [/37 malformed NGAP/, { losses: { malformedMessages: new Map([['NGAP', tally]]) } }],
  [/ciphered.* 37 /, { losses: { secrecy: secrecyOf((each) => each.hidNas('no-key', tally.first)) } }],
  [/37 HTTP/, { losses: { partialHeaders: tally } }],
  [/37 holes/, { losses: { gaps: tally } }],
  [
    /TLS.* 37 /,
    { losses: { secrecy: secrecyOf((each, at) => each.hidTls(at, 'no-key', { port: 443 }, undefined, tally.first)) } },
  ],
  [/37 .*twice/, { quality: { copies: 37 } }],
  [/n4.pcap is 37 s behind/, { quality: { skews: new Map([['n4.pcap', -37]]) } }],
])('notes %s, and nothing else', (note, defects) => {
  expect(captureNotes(flowsWith(defects))).toEqual([expect.stringMatching(note)]);
});

it('counts the procedures that are still open', () => {
  expect(captureNotes(flowsWith({}, (ue) => ue.asksForSession(1).asksForSession(2)))).toEqual([
    expect.stringMatching(/^2 /),
  ]);
});

it('says for whom an outcome is hidden, and by what', () => {
  const hidden = (losses) =>
    describeHidden(flowsWith({ losses }, (ue) => ue.ngap(NGAP.uplinkNas, 'initiating', { cipheredBytes: 60 })));
  expect(hidden({ cipheredMessages: tally })).toMatch(new RegExp(`${imsi(1)}.*frame 3.*ciphered`));
  expect(hidden({})).toContain('lacks the packets');
});

it("takes PFCP beside S1AP for a 4G core's, unless N2 or SBI is there too", () => {
  const of = (n2, name) => isFourG({ messages: { n2, n4: 5, sbi: 0 }, captures: [{ traffic: [[name, 1]] }] });
  expect([of(0, 'S1AP'), of(0, 'GTP-C'), of(1, 'S1AP'), of(0, 'DNS')]).toEqual([true, true, false, false]);
});

it("does not say that a 4G core's capture has no PFCP", () => {
  const of = (n4) => describeTraffic({ messages: { n2: 0, n4, sbi: 0 }, captures: [{ traffic: [['GTP-C', 8]] }] });
  expect(of(18)).toMatch(/^The 18 PFCP messages .* 4G core/);
  expect(of(0)).toMatch(/^There is no 5G signalling .* GTP-C \(8 packets\)/);
});

it('counts the failed handshakes that it does not list, and names no command', () => {
  const first = { ...tally.first, serverName: 'udm', client: { address: '10.0.0.1' }, sign: { how: 'dropped' } };
  const notes = tlsNotes({ handshakes: Array(5).fill({ first, count: 2 }), tlsResets: 0 });
  expect(notes.slice(3)).toEqual(['4 more TLS handshakes failed.']);
});
