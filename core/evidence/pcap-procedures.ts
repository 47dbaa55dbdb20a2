// The PCAP specialist, part one: what happened to subscribers and gNBs.
import type { Flows } from '../flows/flows';
import { nfLabel } from '../flows/nf';
import { describeCause, PROCEDURES, type Procedure } from '../flows/procedure';
import { describeSlice } from '../protocols/identities';
import { listed, unique } from '../wording';
import { citeFrames } from './citation';
import type { Observation } from './evidence';

export function describeRequest({ dnn, slice }: { dnn?: string; slice?: string }): string {
  return [dnn && `DNN "${dnn}"`, slice && describeSlices(slice)].filter(Boolean).join(' on ');
}

export function describeSlices(slices: string): string {
  return slices.split(', ').map(describeSlice).join(', ');
}

export function observeProcedures(flows: Flows): Observation[] {
  const observations: Observation[] = [];
  for (const procedure of flows.procedures) {
    if (procedure.echo && !(procedure.failed && procedure.subscriber?.hasSupi)) continue;
    if (procedure.failed) observations.push(failure(procedure));
    else if (procedure.outcome === 'completed') observations.push(completion(procedure));
  }
  return [...observations, ...silentAmf(flows), ...offers(flows), ...subscriptions(flows)];
}

function common(
  procedure: Procedure,
): Pick<Observation, 'source' | 'start' | 'procedure' | 'subscriber' | 'citations'> {
  const { kind, subscriber, start, last } = procedure;
  return {
    source: 'pcap',
    start: start.time,
    procedure: kind,
    subscriber: subscriber?.name,
    citations: citeFrames(last, start),
  };
}

function failure(procedure: Procedure): Observation {
  const { kind, outcome, turn, ending, cause, challengeCause, stage, dnn, slice, plane } = procedure;
  const request = kind === 'registration' ? '' : describeRequest(procedure);
  const subject = `${PROCEDURES[kind].label}${request && ` for ${request}`}`;
  const challenge =
    challengeCause && challengeCause !== cause
      ? `, after Authentication failure with ${describeCause(challengeCause)}`
      : '';
  const result =
    outcome === 'unanswered'
      ? `got no answer from the ${nfLabel(turn)}`
      : `failed: ${ending}${cause ? `, ${describeCause(cause)}` : ''}`;
  return {
    ...common(procedure),
    signal: 'failed',
    entry: `${subject} ${result}${challenge}`,
    time: outcome === 'unanswered' ? procedure.until : procedure.last.time,
    end: procedure.until,
    reporter: null,
    about: turn,
    stage,
    cause: outcome === 'unanswered' ? 'unanswered' : cause,
    values: {
      ...procedure.values,
      plane,
      ...(dnn && { dnn }),
      ...(slice && { slice }),
      ...(challengeCause && { challenge: challengeCause }),
      ...(ending && { ending }),
    },
  };
}

function completion(procedure: Procedure): Observation {
  const { kind, dnn, slice, last, values } = procedure;
  const request = kind === 'pdu_session_establishment' ? describeRequest(procedure) : '';
  const suci_key = values?.suci_key;
  return {
    ...common(procedure),
    signal: 'completed',
    entry: `${PROCEDURES[kind].label} completed${request && ` for ${request}`}${suci_key ? ` with a concealed SUCI (${suci_key})` : ''}`,
    end: last.time,
    reporter: null,
    about: null,
    values: { ...(dnn && { dnn }), ...(slice && { slice }), ...(suci_key && { suci_key }) },
  };
}

/** An AMF that leaves a UE waiting may be waiting itself. One that says nothing to anybody has stopped. */
function silentAmf({ procedures, peers }: Flows): Observation[] {
  const amfs = peers.all().filter(({ plane }) => plane === 'n2');
  const lastAnswer = Math.max(0, ...amfs.map((amf) => amf.lastAnswer?.time ?? 0));
  return procedures
    .filter(
      ({ plane, outcome, turn, last }) =>
        plane === 'n2' && outcome === 'unanswered' && turn === 'amf' && last.time > lastAnswer,
    )
    .map(({ subscriber, last, until }) => ({
      source: 'pcap',
      signal: 'unanswered',
      entry: `The AMF ${amfs.length === 1 ? `${amfs[0]?.endpoint.address} ` : ''}answered nothing more on N2`,
      start: last.time,
      end: until,
      reporter: 'gnb',
      about: 'amf',
      address: amfs.length === 1 ? amfs[0]?.endpoint.address : undefined,
      subscriber: subscriber?.name,
      values: { plane: 'n2' },
      citations: citeFrames(last),
    }));
}

function offers(flows: Flows): Observation[] {
  const wanted = flows.procedures.some(
    ({ failed, kind, cause }) => failed && (kind === 'ng_setup' || /^5GMM (1[1-5]|62)$/.test(cause ?? '')),
  );
  return (wanted ? flows.offers : []).map(({ nf, address, served, origin, setup }) => {
    const plmn = unique(served.map((each) => each.plmn)).join(', ');
    const tac = unique(served.flatMap((each) => each.tac ?? [])).join(', ');
    const slice = unique(served.flatMap((each) => each.slices)).join(', ');
    const accepted = setup?.outcome === 'completed' ? 'yes' : 'no';
    return {
      source: 'pcap',
      signal: 'offer',
      entry: `The ${nfLabel(nf)} ${address} announced PLMN ${plmn}${tac && `, TAC ${tac}`} and ${describeSlices(slice)}`,
      start: origin.time,
      end: origin.time,
      reporter: nf,
      about: nf,
      address,
      values: { plmn, tac, slice, accepted },
      citations: citeFrames(origin),
    };
  });
}

const ABOUT_SUBSCRIPTIONS = /^5GMM (62|91)$|^5GSM (27|33|70)$/;

function subscriptions(flows: Flows): Observation[] {
  if (!flows.procedures.some(({ cause, outcome }) => outcome === 'hidden' || ABOUT_SUBSCRIPTIONS.test(cause ?? '')))
    return [];
  return [...flows.subscriptions.all()].map(([subscriber, { slices, dnns, origins }]) => {
    const pairs = slices.flatMap((slice) => (dnns?.get(slice) ?? []).map((dnn) => ({ dnn, slice })));
    const time = origins[0]?.time ?? 0;
    return {
      source: 'pcap',
      signal: 'subscription',
      entry: `The subscription allows ${listed(pairs.length > 0 ? pairs.map(describeRequest) : slices.map(describeSlice), 8) || 'no slice'}`,
      start: time,
      end: time,
      reporter: 'udm',
      about: 'udr',
      subscriber,
      values: {
        slice: slices.join(', '),
        ...(dnns && { pairs: pairs.map(({ dnn, slice }) => `${dnn}@${slice}`).join(', ') }),
      },
      citations: citeFrames(...origins),
    };
  });
}
