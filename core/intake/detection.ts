// The KPI comparator, and the Golden baseline that it compares with.
import { resolve } from 'node:path';
import { DispatchError } from '../errors';
import { objectionToBaseline } from '../findings/excuses/proportion';
import { spanOf } from '../findings/spans';
import { type Baseline, baselineOf } from '../flows/baseline';
import type { Gather } from '../gathering/gather-job';
import type { AlarmEvent } from '../incident/event';
import { digest } from '../remediation/proposal';
import type { Watch } from '../work/job';

export interface Detection {
  /** Null when the captures are healthy. */
  readonly event: AlarmEvent | null;
  readonly notes: readonly string[];
}

/** The event's id comes from the captures' contents, so that detecting the same fault twice cannot raise it twice. */
export async function detect(
  gather: Gather,
  planes: Readonly<Record<string, string>>,
  baseline: { path: string; value: Baseline } | undefined,
  watch?: Watch,
): Promise<Detection> {
  const paths = Object.values(planes);
  const { facts, contents } = await gather({ paths, captures: paths, baseline: baseline?.value ?? null }, watch);
  if (facts.verdict === 'healthy') return { event: null, notes: [] };
  if (facts.verdict !== 'incident')
    throw new DispatchError('failed', [`${paths.join(', ')}: ${facts.verdict}.`, ...facts.notes].join('\n'));
  const alarms = facts.evidence.filter(({ alarm }) => alarm);
  const breaches = facts.evidence.filter(({ source, procedure }) => source === 'kpi' && procedure);
  const [worst] = [...breaches, ...alarms];
  const window = spanOf([...facts.sources, ...alarms]);
  const { series: _, ...kpis } = facts.kpis;
  const event: AlarmEvent = {
    incident_id: `inc-kpi-${digest(JSON.stringify([contents, baseline?.value])).slice(0, 8)}`,
    detected_at: spanOf(facts.sources).end,
    source: 'kpi',
    procedure: [...breaches, ...alarms].find(({ procedure }) => procedure)?.procedure ?? null,
    time_window: { start: Math.floor(window.start), end: Math.ceil(window.end) },
    description: worst?.entry ?? '',
    kpi: kpis,
    captures: Object.fromEntries(Object.entries(planes).map(([plane, path]) => [plane, resolve(path)])),
    logs: [],
    ...(baseline && { baseline: resolve(baseline.path) }),
  };
  return { event, notes: facts.notes };
}

export async function measureBaseline(gather: Gather, paths: readonly string[], watch?: Watch): Promise<Baseline> {
  const { facts } = await gather({ paths: [...paths], baseline: null }, watch);
  const reason = objectionToBaseline(facts);
  if (reason === undefined) return baselineOf(facts.kpis);
  throw new DispatchError(
    'refused',
    `A baseline needs healthy captures, and ${paths.join(', ')} ${paths.length === 1 ? 'is' : 'are'} not that. ${reason}.`,
  );
}
