// What the packets show of subscribers and gNBs.
import type { Flows } from '../../flows/flows';
import type { Procedure } from '../../flows/procedure';
import { causeLabelled, isCause } from '../../protocols/causes';
import { unique } from '../../wording';
import { citeFrames } from '../citation';
import type { Observation, SuciKey } from '../observation';
import { sliceKeyed, slicesKeyed } from '../request';
import type { Sighter } from '../sighter';
import type { Sighting } from '../sighting';

export function sightProcedures(flows: Flows, sighter: Sighter): Sighting[] {
  const decided = flows.procedures.filter(
    ({ echo, failed, outcome, subscriber }) =>
      (failed && (!echo || subscriber?.hasSupi)) || (outcome === 'completed' && !echo),
  );
  const own = decided.map((procedure) => {
    const { failed, start, last, until, subscriber } = procedure;
    return sighter.sight(
      failed ? failure(procedure) : completion(procedure),
      { subscriber: subscriber?.name, start: start.time, end: until, time: failed ? until : start.time },
      () => ({ citations: citeFrames(last, start) }),
    );
  });
  const failures = unique(own.map(({ what }) => what)).filter(({ signal }) => signal === 'failed');
  return [
    ...own,
    ...silentAmf(flows, sighter),
    ...(failures.some(concernsOffers) ? offers(flows, sighter) : []),
    ...(failures.some(concernsSubscriptions) || flows.procedures.some(({ outcome }) => outcome === 'hidden')
      ? subscriptions(flows, sighter)
      : []),
  ];
}

const concernsOffers = ({ procedure, cause }: Observation): boolean =>
  procedure === 'ng_setup' || isCause(cause, '5GMM', 11, 12, 13, 14, 15, 62);

const concernsSubscriptions = ({ cause }: Observation): boolean =>
  isCause(cause, '5GMM', 62, 91) || isCause(cause, '5GSM', 27, 33, 70);

function suciKeyOf({ values }: Procedure): SuciKey | undefined {
  const [, scheme, id] = /(\w), key (\d+)/.exec(values?.suci_key ?? '') ?? [];
  return scheme === undefined ? undefined : { scheme: Number.parseInt(scheme, 16), id: Number(id) };
}

const algorithmIn = (name: string | undefined): number | undefined => (name ? Number(name.slice(3)) : undefined);

function failure(procedure: Procedure): Observation {
  const { kind, outcome, turn, ending, cause, challengeCause, stage, dnn, slice, plane, values } = procedure;
  return {
    source: 'pcap',
    signal: 'failed',
    reporter: null,
    about: turn,
    plane,
    procedure: kind,
    stage,
    dnn,
    ...(kind === 'registration'
      ? { requested: slice === undefined ? undefined : slicesKeyed(slice.split(', ')) }
      : { slice: sliceKeyed(slice) }),
    ...(outcome === 'unanswered' ? { unanswered: true } : { cause: causeLabelled(cause), ending }),
    challenge: causeLabelled(challengeCause),
    home: values?.home,
    suci_key: suciKeyOf(procedure),
    integrity: algorithmIn(values?.integrity),
    ciphering: algorithmIn(values?.ciphering),
    gnb: values?.gnb,
  };
}

function completion(procedure: Procedure): Observation {
  const { kind, dnn, slice } = procedure;
  return {
    source: 'pcap',
    signal: 'completed',
    reporter: null,
    about: null,
    procedure: kind,
    dnn,
    slice: sliceKeyed(slice?.split(', ')[0]),
    suci_key: suciKeyOf(procedure),
  };
}

/** An AMF that leaves a UE waiting may be waiting itself. One that says nothing to anybody has stopped. */
function silentAmf({ procedures, peers }: Flows, sighter: Sighter): Sighting[] {
  const amfs = peers.all().filter(({ plane }) => plane === 'n2');
  const lastAnswer = Math.max(0, ...amfs.map((amf) => amf.lastAnswer?.time ?? 0));
  const address = amfs.length === 1 ? amfs[0]?.endpoint.address : undefined;
  return procedures
    .filter(
      ({ plane, outcome, turn, last }) =>
        plane === 'n2' && outcome === 'unanswered' && turn === 'amf' && last.time > lastAnswer,
    )
    .map(({ subscriber, last, until }) =>
      sighter.sight(
        { source: 'pcap', signal: 'unanswered', reporter: 'gnb', about: 'amf', address, plane: 'n2' },
        { subscriber: subscriber?.name, start: last.time, end: until },
        () => ({ citations: citeFrames(last) }),
      ),
    );
}

function offers(flows: Flows, sighter: Sighter): Sighting[] {
  return flows.offers.map(({ nf, address, served, origin, setup }) =>
    sighter.sight(
      {
        source: 'pcap',
        signal: 'offer',
        reporter: nf,
        about: nf,
        address,
        plmns: unique(served.map(({ plmn }) => plmn)),
        tacs: unique(served.flatMap(({ tac }) => tac ?? [])),
        slices: slicesKeyed(unique(served.flatMap(({ slices }) => slices))),
        accepted: setup?.outcome === 'completed' || undefined,
      },
      { start: origin.time },
      () => ({ citations: citeFrames(origin) }),
    ),
  );
}

function subscriptions(flows: Flows, sighter: Sighter): Sighting[] {
  return [...flows.subscriptions.all()].map(([subscriber, { slices, dnns, origins }]) =>
    sighter.sight(
      {
        source: 'pcap',
        signal: 'subscription',
        reporter: 'udm',
        about: 'udr',
        slices: slicesKeyed(slices),
        sessions:
          dnns && slices.flatMap((key) => (dnns.get(key) ?? []).map((dnn) => ({ dnn, slice: sliceKeyed(key) }))),
      },
      { subscriber, start: origins[0]?.time ?? 0 },
      () => ({ citations: citeFrames(...origins) }),
    ),
  );
}
