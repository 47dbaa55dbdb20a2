// From what was read to the facts: sight, judge, select, collapse, and give the verdict.

import type { Configuration } from '../configuration/reading';
import type { Baseline } from '../flows/baseline';
import type { Flows } from '../flows/flows';
import { type Kpis, measure, NO_KPIS } from '../flows/kpis';
import type { ProcedureKind } from '../flows/procedure';
import type { Logs } from '../logs/reader';
import { PLANES } from '../protocols/messages';
import { unique } from '../wording';
import { describeAbsence } from './absences';
import { sightCalls } from './captures/calls';
import { Lookout } from './captures/lookout';
import { captureNotes, describeHidden, describeOverdue, describeTraffic, isFourG } from './captures/notes';
import { sightProcedures } from './captures/procedures';
import { defectOf, describeBlindness } from './captures/quality';
import { sightSecrecy } from './captures/secrecy';
import { collapse, fold } from './collapse';
import { type Complaint, concernOf, hear } from './complaint';
import { withConfiguration } from './configuration/weighing';
import { accountForErrors } from './excuses/errors';
import { type Judgement, judge } from './excuses/judge';
import { againstBaseline, withFailureKinds } from './excuses/proportion';
import type { Element, Facts, Members, Source } from './facts';
import { describeFlapping } from './flapping';
import { sightKpis } from './kpis';
import { sightLogs } from './logs/sightings';
import { alarmsToExamine, selectRelevant } from './relevance';
import { resolves } from './resolution';
import { Sighter } from './sighter';
import type { Roster, Sighting } from './sighting';
import { type Span, spanOf } from './spans';
import { sightStranded } from './stranded';
import { type Followed, NO_TRAFFIC, sightTraffic } from './traffic/sightings';
import { quietVerdict } from './verdict';

export interface Material {
  readonly flows: Flows | undefined;
  readonly logs: Logs;
  readonly configuration?: Configuration;
  readonly baseline: Baseline | null;
  readonly looks?: number;
  readonly window?: Span;
  readonly complaint: Complaint;
  /** What was skipped before it could be read. A capture among it rules out `healthy`. */
  readonly skipped: readonly { readonly note: string; readonly wasEvidence: boolean }[];
}

export function examine(material: Material): { facts: Facts; members: Members; followed: readonly Followed[] } {
  const { flows: captured, logs, baseline, window, complaint, skipped } = material;
  const flows = captured && isOfFiveG(captured) ? captured : undefined;
  const sighter = new Sighter();
  const roster = sighter.names;
  const lookout = flows && new Lookout(flows, sighter);
  const fromCaptures = lookout ? sightProcedures(lookout).concat(sightCalls(lookout), sightSecrecy(lookout)) : [];
  // Once they have a number, the logs do not take them for bystanders.
  const complainants = new Set(complaint.names.map((name) => roster.numberOf(name)));
  const fromLogs = sightLogs(logs, flows, sighter, material.configuration?.credentials);
  const traffic = lookout ? sightTraffic(lookout, logs.all) : NO_TRAFFIC;
  const direct = fromCaptures.concat(traffic.sightings, fromLogs.sightings);
  const seen = direct.concat(sightStranded(direct, sighter.observations, flows?.captures));
  const alone = judge(seen, roster);

  const captures = (captured?.captures ?? []).map(
    ({ name, frames, start, end }): Source => ({ kind: 'capture', name, frames, start, end }),
  );
  const kpis = lookout ? { ...withFailureKinds(measureWithout(alone, lookout), alone), ...traffic.kpis } : NO_KPIS;
  const measured = sightKpis(kpis, baseline, spanOf(captures));
  const sightings = seen.concat(measured);
  const judgement = accountForErrors(
    againstBaseline(alone, measured, { kpis, baseline, complainants, looks: material.looks }),
    sightings,
    roster,
  );
  const hearing = hear(complaint, sightings, judgement.alarms, sighter);
  const { examined, notes } = alarmsToExamine([...judgement.alarms], window);

  const [sources, plmns] = [[...captures, ...fromLogs.sources], plmnsOf(flows)];
  const relevant = selectRelevant(sightings, examined, judgement, roster);
  const { findings, cohorts, members } = collapse(relevant, judgement.alarms, roster, plmns);
  const evidence = findings.filter(({ citations }) => resolves(citations, sources, kpis));

  const hasAlarm = evidence.some(({ alarm }) => alarm);
  const absence = describeAbsence(fromLogs, sources, hasAlarm ? examined : []);
  const overdue = hasAlarm
    ? absence
    : ((flows && describeOverdue(flows)) ??
      fromLogs.overdue ??
      absence ??
      describeFlapping(fromCaptures, fromLogs.departures));
  const hidden =
    (captured && describeBlindness(captured)) ?? (flows && describeHidden(flows)) ?? traffic.doubt ?? overdue;
  const { verdict, reasons } = hasAlarm
    ? { verdict: 'incident' as const, reasons: [] }
    : quietVerdict({
        captured,
        flows,
        sightings,
        userPlane: traffic.summary,
        unexplained: judgement.unexplained,
        understoodLogs: logs.all.some(({ understood }) => understood > 0),
        hasHidden: hidden !== undefined,
        isComplaintOpen: hearing.isOpen,
        hasUnread: skipped.some(({ wasEvidence }) => wasEvidence) || evidence.length < findings.length,
      });
  const facts: Facts = {
    verdict,
    sources,
    planes: PLANES.filter((plane) => flows?.messages[plane]),
    defect: flows && defectOf(flows),
    elements: elementsOf(flows, fromLogs.elements),
    plmns,
    subscribers_seen: supisIn(sightings, roster) + fromLogs.bystanders,
    completed_in_logs: completedIn(fromLogs.sightings),
    kpis,
    baseline,
    evidence,
    cohorts,
    concern: concernOf(complaint, members),
    folded: fold(judgement.excused),
    notes: [
      ...hearing.notes,
      ...(sources.length > 0 ? reasons : []),
      ...(hidden ? [hidden] : []),
      ...(captured && !flows && verdict !== 'no-signalling' && !captured.losses.hidesTls
        ? [describeTraffic(captured)]
        : []),
      ...(captured ? captureNotes(captured) : []),
      ...(verdict !== 'healthy' && traffic.followed.length > 0 ? [traffic.summary] : []),
      ...fromLogs.notes,
      ...notes,
      ...skipped.map(({ note }) => note),
    ],
    dropped: findings.length - evidence.length,
  };
  const { configuration } = material;
  return {
    facts: configuration ? withConfiguration(facts, members, configuration, flows, fromLogs.sightings) : facts,
    members,
    followed: traffic.followed,
  };
}

function isOfFiveG(flows: Flows): boolean {
  return (
    (Object.values(flows.messages).some(Boolean) ||
      flows.handshakes.some(({ server }) => server) ||
      flows.failedCalls.size + flows.traffic.paths.length > 0) &&
    !isFourG(flows)
  );
}

/** The KPIs, but for the failures that did no harm. */
function measureWithout({ excused }: Judgement, lookout: Lookout): Kpis {
  const failures = [...excused.keys()].filter(({ what }) => what.signal === 'failed');
  const harmless = new Set(failures.map(({ subscriber, start }) => `${subscriber} ${start}`));
  return measure(
    lookout.flows,
    ({ subscriber, start }) => harmless.size === 0 || !harmless.has(`${lookout.numberOf(subscriber)} ${start.time}`),
  );
}

function completedIn(sightings: readonly Sighting[]): ProcedureKind[] {
  return unique(
    sightings.values().flatMap(({ what }) => (what.signal === 'completed' && what.procedure ? [what.procedure] : [])),
  );
}

function supisIn(sightings: readonly Sighting[], roster: Roster): number {
  const isSeen = new Uint8Array(roster.size);
  for (const { subscriber } of sightings) if (roster.hasSupi(subscriber)) isSeen[subscriber] = 1;
  return isSeen.reduce((sum, each) => sum + each, 0);
}

function elementsOf(flows: Flows | undefined, fromLogs: readonly Element[]): Element[] {
  const elements = new Map(fromLogs.map((element) => [element.nf, element]));
  const found = [
    ...(flows?.peers.all() ?? []).map(({ declared, endpoint }) => ({ nf: declared, address: endpoint.address })),
    ...(flows?.offers ?? []),
  ];
  for (const [nf, own] of Map.groupBy(found, ({ nf }) => nf)) {
    if (nf)
      elements.set(nf, {
        nf,
        ...(flows?.isFree5gc && nf !== 'gnb' && { config: `${nf}cfg.yaml` }),
        ...elements.get(nf),
        addresses: unique([...(elements.get(nf)?.addresses ?? []), ...own.map(({ address }) => address)]).filter(
          Boolean,
        ),
      });
  }
  return [...elements.values()].sort((a, b) => (a.nf < b.nf ? -1 : 1));
}

function plmnsOf(flows: Flows | undefined): string[] {
  const announced =
    flows?.offers.filter(({ nf }) => nf === 'amf').flatMap(({ served }) => served.map(({ plmn }) => plmn)) ?? [];
  const visited = flows?.procedures.book.codes.sites.words.flatMap(({ location }) => location?.plmn ?? []) ?? [];
  return unique([...announced, ...visited]);
}
