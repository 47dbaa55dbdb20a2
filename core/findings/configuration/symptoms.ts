// What each kind of mismatch brings about. One that brings about nothing that is seen is only a note.

import type { Aspect, Mismatch } from '../../configuration/comparison/mismatch';
import { isWithin } from '../../configuration/comparison/pools';
import { SESSION } from '../../flows/procedure';
import { isCause } from '../../protocols/causes';
import type { Finding } from '../finding';
import { is } from '../observation';
import { isSameSlice } from '../request';

/** What else is known, besides the finding in question. */
export interface Surroundings {
  readonly evidence: readonly Finding[];
  /** Whether it is about any of them. One that names nobody by SUPI may be. */
  mayBeAbout(finding: Finding, supis: readonly string[]): boolean;
  /** The addresses that phones were given. */
  readonly ueAddresses: readonly string[];
  /** Some of the phones' own packets are captured. */
  readonly seesTraffic: boolean;
}

const AT_ONCE_SECONDS = 1;

type Test = (finding: Finding, mismatch: Mismatch, around: Surroundings) => boolean;

export const failedWith = (finding: Finding, protocol: '5GMM' | '5GSM', ...codes: number[]): boolean =>
  finding.signal === 'failed' && [finding.cause, finding.challenge].some((cause) => isCause(cause, protocol, ...codes));

/** The causes are those of TS 24.501, annexes A and B. Open5GS returns 90 for an SMF that it cannot find. */
export function isRefusalOfRequest(finding: Finding): boolean {
  if (is(finding, 'slice-refused', 'slice-unserved', 'dnn-refused', 'no-subnet')) return true;
  if (finding.signal === 'not-discovered') return finding.about === 'smf' && !!(finding.dnn ?? finding.slice);
  return failedWith(finding, '5GMM', 62, 91) || failedWith(finding, '5GSM', 27, 33, 70);
}

const isUnreached = (finding: Finding): boolean =>
  is(finding, 'refused', 'unanswered', 'undelivered', 'not-registered', 'tls-failed', 'no-upf');

/** Something answered there, so the address was right at the time. */
export const answeredAt = (address: string | undefined, { evidence }: Surroundings): boolean =>
  evidence.some((each) => is(each, 'alive', 'carried') && each.address === address);

/** A procedure that needs the element had completed, so it was reached. */
function workedBefore({ about, start }: Finding, { evidence }: Surroundings): boolean {
  const needing = { amf: 'ng_setup', smf: SESSION, upf: SESSION }[about ?? ''] ?? 'registration';
  return evidence.some((each) => each.signal === 'completed' && each.procedure === needing && each.start < start);
}

/** Open5GS does not log what it found no SMF for. Others get their sessions, so it is what was asked for just then. */
function isUnservedRequest(finding: Finding, isOurs: (asked: Finding) => boolean, { evidence }: Surroundings): boolean {
  if (finding.signal !== 'not-discovered' || finding.about !== 'smf' || (finding.dnn ?? finding.slice)) return false;
  const sessions = evidence.filter((each) => each.signal === 'completed' && each.procedure === SESSION);
  const isThen = ({ start, end }: Finding): boolean =>
    Math.abs(start - finding.start) < AT_ONCE_SECONDS && Math.abs(end - finding.end) < AT_ONCE_SECONDS;
  const isAsked = evidence.some((each) => each.signal === 'requested' && isOurs(each) && isThen(each));
  return isAsked && sessions.length > 0 && !sessions.some(isOurs);
}

const TESTS: Readonly<Record<Aspect, Test>> = {
  start(finding, { ways: [{ end }] }) {
    const isOwn = is(finding, 'config-invalid', 'startup-failed', 'crash', 'crash-loop', 'stopped');
    return finding.about === end.nf && (isOwn || is(finding, 'refused', 'unanswered', 'not-discovered'));
  },
  socket: (finding, { ends }) =>
    finding.signal === 'bind-failed' && finding.errno === 'EADDRINUSE' && ends.some(({ nf }) => nf === finding.about),
  area(finding, { touches, ways: [{ restart }] }, { evidence }) {
    // A log does not say which gNB was refused. The packets do.
    const refused = evidence.flatMap((each) => (each.signal === 'failed' && each.gnb ? each.gnb : []));
    const gnbs = finding.signal === 'failed' && finding.gnb ? [finding.gnb] : refused;
    const own = touches?.addresses ?? [];
    if (gnbs.length > 0 && own.length > 0 && !gnbs.some((gnb) => own.includes(gnb))) return false;
    if (finding.signal !== 'failed')
      return is(finding, 'area-unserved') || (finding.signal === 'slice-unserved' && finding.about === 'amf');
    return finding.procedure === 'ng_setup' ? !finding.unanswered : !restart && failedWith(finding, '5GMM', 12, 13, 15);
  },
  cell: (finding) => finding.signal === 'no-cell',
  plmn: (finding) => finding.signal === 'plmn-foreign',
  slice(finding, { touches }, around) {
    // A list that some deployments never ask is at fault only where it is seen to refuse.
    if (touches?.peer === 'nssf')
      return (
        is(finding, 'slice-unserved') &&
        finding.about === 'nssf' &&
        (!finding.slice || isSameSlice(finding.slice, touches.slice))
      );
    if (isUnservedRequest(finding, ({ slice }) => isSameSlice(slice, touches?.slice), around)) return true;
    const asked = [finding.slice ?? [], 'requested' in finding ? (finding.requested ?? []) : []].flat();
    if (asked.length === 0) return is(finding, 'slice-refused', 'slice-unserved') || failedWith(finding, '5GMM', 62);
    return isRefusalOfRequest(finding) && asked.some((slice) => isSameSlice(slice, touches?.slice));
  },
  dnn(finding, { touches }, around) {
    if (isUnservedRequest(finding, ({ dnn }) => dnn?.toLowerCase() === touches?.dnn, around)) return true;
    if (finding.dnn === undefined)
      return (
        is(finding, 'dnn-refused', 'no-subnet') || failedWith(finding, '5GMM', 91) || failedWith(finding, '5GSM', 27)
      );
    return finding.dnn.toLowerCase() === touches?.dnn && (isRefusalOfRequest(finding) || finding.signal === 'failed');
  },
  algorithms: (finding) => finding.signal === 'algorithm-refused' || failedWith(finding, '5GMM', 23),
  keys(finding, { touches }, { evidence, mayBeAbout }) {
    // The challenge itself may show that these are not the keys in use.
    const isDisproved = evidence.some(
      (each) =>
        each.signal === 'keys-checked' &&
        ['sqn', 'phone', 'not-export'].includes(each.result) &&
        mayBeAbout(each, touches?.supis ?? []),
    );
    return !isDisproved && (finding.signal === 'key-mismatch' || failedWith(finding, '5GMM', 20));
  },
  identity: (finding, { certain }) => certain && finding.signal === 'subscriber-unknown',
  suci: (finding) => finding.signal === 'suci-undecodable',
  address(finding, { touches = {}, certain }, around) {
    const { peer, callers, addresses = [], port } = touches;
    // A log may give only the address and port that were called.
    const isOfPeer =
      finding.about === null ? finding.port !== undefined && finding.port === port : finding.about === peer;
    if (!isUnreached(finding) || !isOfPeer) return false;
    if (callers && finding.reporter !== null && !callers.includes(finding.reporter)) return false;
    if (finding.address === undefined) return certain && callers !== undefined;
    return (
      addresses.includes(finding.address) &&
      (certain || !(answeredAt(finding.address, around) || workedBefore(finding, around)))
    );
  },
  discovery: (finding) => finding.signal === 'no-upf',
  tunnel(finding, { touches }, around) {
    if (finding.signal === 'ping-lost') return !around.seesTraffic;
    if (finding.signal !== 'no-data' || !['n3', 'n3-refused', 'n3-absent', 'downlink'].includes(finding.stop))
      return false;
    // Packets for a wrong address may vanish, or be sent back by a router or by whoever has it.
    const address = finding.address ?? finding.via;
    return !!touches?.addresses?.includes(address ?? '') && !answeredAt(address, around);
  },
  pool(finding, mismatch, around) {
    const isSilent =
      finding.signal === 'no-data'
        ? ['n3', 'inside-upf', 'untranslated', 'returned-to-upf'].includes(finding.stop)
        : finding.signal === 'ping-lost' && !around.seesTraffic;
    return isPoolInUse(mismatch, around) && (isSilent || is(finding, 'user-plane', 'no-subnet'));
  },
  token: (finding, { touches }) => finding.about === touches?.peer && isCause(finding.cause, 'HTTP', 401),
  database: (finding, { touches }) => finding.signal === 'database-unreachable' && finding.reporter === touches?.peer,
  dns: () => false,
  mtu: () => false,
};

function isPoolInUse({ touches, certain }: Mismatch, { ueAddresses }: Surroundings): boolean {
  return ueAddresses.length > 0 ? ueAddresses.some((address) => isWithin(address, touches?.subnet ?? '')) : certain;
}

/** It would break only the phones' traffic, and none of that is in the input. */
export function isUntested(mismatch: Mismatch, around: Surroundings): boolean {
  const { aspect, ways } = mismatch;
  if (around.seesTraffic || ways[0].restart) return false;
  return aspect === 'tunnel' || (aspect === 'pool' && isPoolInUse(mismatch, around));
}

export function explainedBy(mismatch: Mismatch, around: Surroundings): Finding[] {
  const supis = mismatch.touches?.supis;
  return around.evidence.filter(
    (finding) => TESTS[mismatch.aspect](finding, mismatch, around) && (!supis || around.mayBeAbout(finding, supis)),
  );
}
