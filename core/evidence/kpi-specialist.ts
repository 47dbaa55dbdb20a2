import { type Baseline, expectedSuccess, slowdownOf } from '../flows/baseline';
import type { Kpis, Latency } from '../flows/kpis';
import { nfLabel } from '../flows/nf';
import { PROCEDURE_KINDS, PROCEDURES } from '../flows/procedure';
import type { Observation, Span } from './evidence';

const LEG_LABELS: Readonly<Record<string, string>> = {
  sbi_to_n4: 'SBI→N4',
  n4_to_n2: 'N4→N2',
  sbi_to_n2: 'SBI→N2',
};

const percent = (rate: number): string => `${Number((rate * 100).toFixed(1))}%`;

/** Compares the KPIs with the baseline. With none, success is expected to be complete and latency raises nothing. */
export function observeKpis(kpis: Kpis, baseline: Baseline | null, span: Span): Observation[] {
  const observations: Observation[] = [];
  const common = { source: 'kpi', ...span, reporter: null, about: null } as const;
  const compare = (
    name: string,
    label: string,
    now: Latency | null | undefined,
    then: Latency | null | undefined,
    rest: Partial<Observation>,
  ): void => {
    const slow = slowdownOf(now, then);
    if (!slow) return;
    const statistic = slow.statistic === 'median_ms' ? 'median' : '95th percentile';
    observations.push({
      ...common,
      signal: 'slow',
      entry: `${label} takes ${slow.value} ms (${statistic}), against ${slow.expected} ms in the baseline`,
      values: { excess_ms: `${Math.round(slow.value - slow.expected)}` },
      citations: [{ kpi: `${name}.${slow.statistic}`, value: slow.value }],
      ...rest,
    });
  };
  for (const procedure of PROCEDURE_KINDS) {
    const kpi = kpis.procedures[procedure];
    if (!kpi) continue;
    const { label } = PROCEDURES[procedure];
    const expected = expectedSuccess(baseline, procedure);
    if (kpi.success_rate < expected) {
      observations.push({
        ...common,
        signal: 'low-success',
        procedure,
        entry: `${label} success is ${percent(kpi.success_rate)} (${kpi.attempts - kpi.failures} of ${kpi.attempts}), against ${percent(expected)} ${baseline ? 'in the baseline' : 'expected'}`,
        citations: [{ kpi: `procedures.${procedure}.success_rate`, value: kpi.success_rate }],
      });
    }
    if (procedure === 'registration' || procedure === 'pdu_session_establishment') {
      compare(`procedures.${procedure}.latency`, label, kpi.latency, baseline?.procedures[procedure]?.latency, {
        procedure,
      });
    }
  }
  for (const [leg, latency] of Object.entries(kpis.legs)) {
    compare(`legs.${leg}`, `The ${LEG_LABELS[leg]} leg`, latency, baseline?.legs[leg], {
      procedure: 'pdu_session_establishment',
    });
  }
  // A slow hop explains a slow procedure. It raises nothing unless subscribers feel it.
  for (const [nf, latency] of Object.entries(kpis.hops)) {
    compare(`hops.${nf}`, `An answer from the ${nfLabel(nf)}`, latency, baseline?.hops[nf], {
      about: nf,
      alarm: false,
    });
  }
  return observations;
}
