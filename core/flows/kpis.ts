import * as z from 'zod';
import type { Flows } from './flows';
import { isRelay } from './hops';
import { type Marks, PROCEDURE_KINDS, type Procedure } from './procedure';

const SERIES_POINTS = 60;

export const Latency = z.object({ samples: z.number(), median_ms: z.number(), p95_ms: z.number() });
export type Latency = z.infer<typeof Latency>;

const ProcedureKpi = z.object({
  attempts: z.number(),
  failures: z.number(),
  success_rate: z.number().min(0).max(1),
  latency: Latency.nullable(),
});
export type ProcedureKpi = z.infer<typeof ProcedureKpi>;

/** By procedure and NF role, never by address, so that they compare across deployments of one network. */
export const Measures = z.object({
  procedures: z.partialRecord(z.enum(PROCEDURE_KINDS), ProcedureKpi),
  /** Between planes, inside one session establishment. */
  legs: z.record(z.string(), Latency),
  /** How long each NF takes to answer a subscriber's call, its own calls included. */
  hops: z.record(z.string(), Latency),
});
export type Measures = z.infer<typeof Measures>;

const Point = z.object({
  time: z.number(),
  completed: z.number(),
  failed: z.number(),
  median_ms: z.number().nullable(),
});

export const Kpis = Measures.extend({
  causes: z.record(z.string(), z.number()),
  series: z.partialRecord(z.enum(PROCEDURE_KINDS), z.array(Point)),
});
export type Kpis = z.infer<typeof Kpis>;

const LEGS: Readonly<Record<string, readonly [from: keyof Marks, to: keyof Marks]>> = {
  sbi_to_n4: ['sbiRequest', 'n4Request'],
  n4_to_n2: ['n4Response', 'n2Setup'],
  sbi_to_n2: ['sbiRequest', 'n2Setup'],
};

export const NO_KPIS: Kpis = { procedures: {}, legs: {}, hops: {}, causes: {}, series: {} };

/** `counts` leaves out failures that were folded away as harmless. */
export function measure({ procedures, peers }: Flows, counts: (procedure: Procedure) => boolean): Kpis {
  const decided = procedures.filter(
    (each) => !each.echo && (each.failed || each.outcome === 'completed') && counts(each),
  );
  const kpis: Kpis = { procedures: {}, legs: {}, hops: {}, causes: {}, series: {} };
  const [start, end] = [decided[0]?.start.time ?? 0, decided.at(-1)?.start.time ?? 0];
  const width = Math.max(1, Math.ceil((end - start) / SERIES_POINTS));
  for (const [kind, attempts] of Map.groupBy(decided, ({ kind }) => kind)) {
    const failures = attempts.filter(({ failed }) => failed).length;
    const success_rate = (attempts.length - failures) / attempts.length;
    kpis.procedures[kind] = {
      attempts: attempts.length,
      failures,
      success_rate,
      latency: latencyOf(durations(attempts)),
    };
    kpis.series[kind] = [...Map.groupBy(attempts, (each) => Math.floor((each.start.time - start) / width))].map(
      ([slot, some]) => {
        const failed = some.filter((each) => each.failed).length;
        return {
          time: start + slot * width,
          completed: some.length - failed,
          failed,
          median_ms: latencyOf(durations(some))?.median_ms ?? null,
        };
      },
    );
  }
  for (const { failed, cause, outcome } of decided) {
    if (failed) kpis.causes[cause ?? outcome] = (kpis.causes[cause ?? outcome] ?? 0) + 1;
  }
  for (const [leg, [from, to]] of Object.entries(LEGS)) {
    const latency = latencyOf(decided.map(({ marks }) => (marks?.[to] ?? Number.NaN) - (marks?.[from] ?? Number.NaN)));
    if (latency) kpis.legs[leg] = latency;
  }
  for (const [nf, own] of Map.groupBy(peers.all(), ({ declared }) => declared)) {
    const latency = nf && !isRelay(nf) ? latencyOf(own.flatMap(({ latencies }) => latencies)) : null;
    if (nf && latency) kpis.hops[nf] = latency;
  }
  return kpis;
}

/** Only N2 sees a procedure from end to end. */
function durations(attempts: readonly Procedure[]): number[] {
  return attempts
    .filter(({ outcome, headless, plane }) => outcome === 'completed' && !headless && plane === 'n2')
    .map(({ start, last }) => last.time - start.time);
}

function latencyOf(seconds: readonly number[]): Latency | null {
  const sorted = new Float64Array(seconds.filter((each) => each >= 0)).sort();
  if (sorted.length === 0) return null;
  const at = (share: number): number => Math.round((sorted[Math.ceil(share * sorted.length) - 1] ?? 0) * 1e5) / 100;
  return { samples: sorted.length, median_ms: at(0.5), p95_ms: at(0.95) };
}
