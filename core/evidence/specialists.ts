import type { Baseline } from '../flows/baseline';
import { expectedSuccess } from '../flows/baseline';
import type { Flows } from '../flows/flows';
import { type Kpis, measure, NO_KPIS } from '../flows/kpis';
import type { LogReading } from '../logs/reader';
import { memberOf } from '../protocols/sbi/body';
import { counted, unique } from '../wording';
import { captureNotes, describeHidden, describeTraffic, hiddenProcedures, isFourG } from './capture-notes';
import type { Citation } from './citation';
import { collapse, fold } from './collapse';
import type { Observation, Span } from './evidence';
import type { Element, Facts, Source, Verdict } from './facts';
import { isAlarming, markHarmless } from './harmless';
import { observeKpis } from './kpi-specialist';
import { observeLogs } from './log-specialist';
import { observeCalls } from './pcap-calls';
import { observeProcedures } from './pcap-procedures';
import { selectRelevant } from './relevance';

const MOST_FOLDED = 60;
const ERROR_LINES_QUOTED = 5;

export const NO_FACTS: Facts = {
  verdict: 'inconclusive',
  sources: [],
  planes: [],
  elements: [],
  plmns: [],
  subscribers_seen: 0,
  kpis: NO_KPIS,
  baseline: null,
  evidence: [],
  folded: [],
  notes: [],
  dropped: 0,
};

export interface Material {
  readonly flows: Flows | undefined;
  readonly logs: readonly LogReading[];
  readonly baseline: Baseline | null;
  readonly window?: Span;
  /** What was skipped before it could be read. A capture among it rules out `healthy`. */
  readonly skipped: readonly { readonly note: string; readonly wasEvidence: boolean }[];
}

/** Runs the PCAP, log and KPI specialists, and decides the verdict. */
export function examine({ flows: captured, logs, baseline, window, skipped }: Material): Facts {
  const hasSignalling = captured !== undefined && Object.values(captured.messages).some(Boolean) && !isFourG(captured);
  const flows = hasSignalling || (captured?.failedCalls.length && !isFourG(captured)) ? captured : undefined;
  const fromLogs = observeLogs(logs, flows);
  const seen = [...(flows ? [...observeProcedures(flows), ...observeCalls(flows)] : []), ...fromLogs.observations];
  markHarmless(seen);

  const kpis = flows ? measureWithout(flows, seen) : NO_KPIS;
  excuseWithinBaseline(seen, kpis, baseline);
  const sources: Source[] = [
    ...(captured?.captures ?? []).map(
      ({ name, frames, start, end }) => ({ kind: 'capture', name, frames, start, end }) as const,
    ),
    ...fromLogs.sources,
  ];
  const all = [...seen, ...observeKpis(kpis, baseline, spanOf(sources.filter(({ kind }) => kind === 'capture')))];
  const cited = all.filter(
    ({ citations }) => citations.length > 0 && citations.every((each) => resolves(each, sources, kpis)),
  );
  const { kept, notes } = selectRelevant(cited, window);

  const hidden = flows ? hiddenProcedures(flows) : [];
  const [verdict, ...reasons] = kept.some(isAlarming)
    ? (['incident'] as const)
    : quietVerdict(captured, flows, logs, cited, skipped, hidden.length > 0);
  return {
    verdict,
    sources,
    planes: (['n2', 'n4', 'sbi'] as const).filter((plane) => flows?.messages[plane]),
    elements: elementsOf(flows, fromLogs.elements),
    plmns: plmnsOf(flows),
    subscribers_seen: new Set(cited.flatMap(({ subscriber }) => (subscriber?.startsWith('imsi-') ? subscriber : [])))
      .size,
    kpis,
    baseline,
    evidence: collapse(kept),
    folded: fold(cited.filter(({ harmless }) => harmless)).slice(0, MOST_FOLDED),
    notes: [
      ...reasons,
      ...(hidden.length > 0 ? [describeHidden(hidden)] : []),
      ...(captured && !flows && verdict !== 'no-signalling' && !captured.losses.tls ? [describeTraffic(captured)] : []),
      ...(captured ? captureNotes(captured) : []),
      ...fromLogs.notes,
      ...notes,
      ...skipped.map(({ note }) => note),
    ],
    dropped: all.length - cited.length,
  };
}

function measureWithout(flows: Flows, observations: readonly Observation[]): Kpis {
  const folded = new Set(
    observations
      .filter(({ signal, harmless }) => signal === 'failed' && harmless)
      .map(({ subscriber, start }) => `${subscriber} ${start}`),
  );
  return measure(flows, ({ failed, subscriber, start }) => !failed || !folded.has(`${subscriber?.name} ${start.time}`));
}

/** A reject always raises an alarm. Silence does only when there is more of it than this network usually has. */
function excuseWithinBaseline(observations: readonly Observation[], kpis: Kpis, baseline: Baseline | null): void {
  for (const item of observations) {
    if (item.signal !== 'failed' || item.cause !== 'unanswered' || !item.procedure) continue;
    const [rate, expected] = [kpis.procedures[item.procedure]?.success_rate, expectedSuccess(baseline, item.procedure)];
    if (rate !== undefined && expected < 1 && rate >= expected)
      item.harmless = "the success rate is within this network's baseline";
  }
}

function resolves(citation: Citation, sources: readonly Source[], kpis: Kpis): boolean {
  if ('kpi' in citation) return memberOf(kpis, ...citation.kpi.split('.')) === citation.value;
  if ('command' in citation) return true;
  const source = sources.find(({ name }) => name === citation.file);
  if ('frame' in citation) return source?.kind === 'capture' && citation.frame <= source.frames;
  return source?.kind === 'log' && citation.line <= source.lines;
}

/** With no symptom, tells "healthy" from "I can't tell" and from "there is nothing of ours here". */
function quietVerdict(
  captured: Flows | undefined,
  flows: Flows | undefined,
  logs: readonly LogReading[],
  observations: readonly Observation[],
  skipped: Material['skipped'],
  hasHidden: boolean,
): readonly [Verdict, ...string[]] {
  const completed = observations.filter(({ signal }) => signal === 'completed');
  const onlyGnbs = completed.every(({ procedure }) => procedure === 'ng_setup');
  const waiting = flows?.procedures.some(({ outcome }) => outcome === 'open' || outcome === 'abandoned');
  const errors = observations
    .filter(({ signal }) => signal === 'error' || signal === 'ue-protocol')
    .filter(({ source }) => source === 'log');
  const unread = skipped.some(({ wasEvidence }) => wasEvidence);
  if (completed.length > 0 && !(onlyGnbs && (waiting || errors.length > 0)) && !hasHidden && !unread) {
    return [
      'healthy',
      'Signalling is healthy. That says nothing of the user plane: if phones have no data, check routing, NAT and DNS beyond the UPF.',
    ];
  }
  if (captured && !flows && !captured.losses.tls && logs.every(({ understood }) => understood === 0) && !unread)
    return ['no-signalling', describeTraffic(captured)];
  if (hasHidden) return ['inconclusive'];
  if (unread) return ['inconclusive', 'No failure was found, but some of the evidence could not be read.'];
  const quoted = errors
    .slice(0, ERROR_LINES_QUOTED)
    .flatMap(({ citations: [first] }) =>
      first && 'line' in first ? `Error in ${first.file} line ${first.line}: ${first.text.slice(0, 300)}` : [],
    );
  const collect =
    captured?.losses.tls && !flows
      ? "the NFs' logs, or N2 and N4, which TLS does not hide"
      : "N2, SBI and N4, or the AMF's and SMF's logs, while a phone tries to attach";
  const more =
    errors.length > quoted.length
      ? [`There are ${counted(errors.length - quoted.length, 'more kind')} of error line.`]
      : [];
  return ['inconclusive', `No procedure is seen to complete or to fail. Collect ${collect}.`, ...quoted, ...more];
}

export function spanOf(spans: readonly Span[]): Span {
  const dated = spans.filter(({ start }) => start > 0);
  return dated.reduce((all, { start, end }) => ({ start: Math.min(all.start, start), end: Math.max(all.end, end) }), {
    start: dated[0]?.start ?? 0,
    end: 0,
  });
}

function elementsOf(flows: Flows | undefined, fromLogs: readonly Element[]): Element[] {
  const elements = new Map(fromLogs.map((element) => [element.nf, element]));
  const found = [
    ...(flows?.peers.all() ?? []).map(({ declared, endpoint }) => ({ nf: declared, address: endpoint.address })),
    ...(flows?.offers ?? []),
  ];
  for (const { nf, address } of found) {
    if (nf)
      elements.set(nf, {
        nf,
        ...elements.get(nf),
        addresses: unique([...(elements.get(nf)?.addresses ?? []), address]).filter(Boolean),
      });
  }
  return [...elements.values()].sort((a, b) => a.nf.localeCompare(b.nf));
}

function plmnsOf(flows: Flows | undefined): string[] {
  const announced =
    flows?.offers.filter(({ nf }) => nf === 'amf').flatMap(({ served }) => served.map(({ plmn }) => plmn)) ?? [];
  return unique([...announced, ...(flows?.procedures.flatMap(({ values }) => values?.plmn ?? []) ?? [])]);
}
