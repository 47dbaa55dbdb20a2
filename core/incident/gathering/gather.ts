// The heavy part of a triage: reading the files and running the specialists. Hosts run it in a worker.
import { createHash } from 'node:crypto';
import { createReadStream, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { formatBytes, LIMITS } from '../../capture/limits';
import { DispatchError } from '../../errors';
import { examine } from '../../findings/examine';
import { excerptLines } from '../../findings/excerpt-lines';
import { exhibitFrames } from '../../findings/exhibit-frames';
import { Exhibits } from '../../findings/exhibits';
import { Facts, Members } from '../../findings/facts';
import { Baseline } from '../../flows/baseline';
import { type Flows, followCaptures } from '../../flows/flows';
import type { Calendar } from '../../logs/clock';
import { datedStart } from '../../logs/files';
import { Logs } from '../../logs/reader';
import { Firing, firingsIn } from '../../workflows/firing';
import { Signature } from '../../workflows/format';
import { collectInputs, type Inputs } from './inputs';
import { stageFiles } from './kept-files';

const HALF_A_YEAR = 183 * 86_400;
const TWO_DAYS = 2 * 86_400;

export const GatherRequest = z.object({
  paths: z.array(z.string()),
  baseline: Baseline.nullable(),
  window: z.object({ start: z.number(), end: z.number() }).optional(),
  /** A folder of more files, such as those kept earlier, whose names stay as they are. */
  alongside: z.string().optional(),
  /** To look for in logs that no core wrote. */
  signatures: z.array(Signature).optional(),
  /** Paths that have to be captures. */
  captures: z.array(z.string()).optional(),
  /** The staging folder to copy the files to, with exhibits from them, if they make an incident or in any case. */
  keep: z.object({ folder: z.string(), always: z.boolean() }).optional(),
});
export type GatherRequest = z.infer<typeof GatherRequest>;

export const Gathered = z.object({
  facts: Facts,
  members: Members,
  /** Of the files' contents. Only an incident needs one. */
  digest: z.string().nullable(),
  exhibits: Exhibits.nullable(),
  firings: z.array(Firing).optional(),
});
export type Gathered = z.infer<typeof Gathered>;

export const Progress = z.object({ step: z.string(), fraction: z.number() });
export type Progress = z.infer<typeof Progress>;

export interface Watch {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export const cancelled = (): DispatchError => new DispatchError('cancelled', 'Cancelled. Nothing was stored.');

export type Gather = (request: GatherRequest, watch?: Watch) => Promise<Gathered>;

/** `scanner` is the built `scan-worker.ts`, with which other threads help to read logs. */
export async function gather(
  request: GatherRequest,
  scratch: string,
  onProgress: (progress: Progress) => void,
  scanner?: string,
): Promise<Gathered> {
  onProgress({ step: 'Opening the files', fraction: 0 });
  for (const path of request.captures ?? []) await requireCaptures([path], scratch);
  const inputs = await collectInputs(request.paths, scratch, request.alongside);
  const sizeOf = (files: readonly { path: string }[]): number =>
    files.reduce((sum, { path }) => sum + statSync(path).size, 0);
  const total = sizeOf([...inputs.captures, ...inputs.logs]) || 1;
  let done = 0;
  const report = (step: string) => (bytes: number) => onProgress({ step, fraction: (done + bytes) / total });

  const flows =
    inputs.captures.length > 0 ? followCaptures(inputs.captures, report('Decoding the captures')) : undefined;
  done = sizeOf(inputs.captures);
  const calendar = calendarOf(inputs, flows);
  const { keep, signatures = [] } = request;
  const keepsFiles = keep !== undefined && done <= LIMITS.keptBytes;
  const trace = join(keepsFiles ? keep.folder : scratch, 'trace');
  const logs = await Logs.read(inputs.logs, {
    calendar,
    trace,
    keep: keepsFiles,
    scratch,
    scanner,
    onProgress: (name, bytes) => report(`Reading ${name}`)(bytes),
  });
  onProgress({ step: 'Weighing the evidence', fraction: 1 });
  const { facts, members } = examine({
    flows,
    logs,
    baseline: request.baseline,
    window: request.window,
    skipped: inputs.skipped,
  });
  const foreign = inputs.logs.filter((_, at) => signatures.length > 0 && logs.all[at]?.understood === 0);
  const firings = foreign.flatMap((file) => firingsIn(file, signatures, calendar));
  if (facts.verdict !== 'incident' && !keep?.always) return { facts, members, digest: null, exhibits: null, firings };
  const digest = await digestOf(inputs);
  if (!keep) return { facts, members, digest, exhibits: null, firings };
  onProgress({ step: 'Keeping the evidence', fraction: 1 });
  const exhibits = {
    ...exhibitFrames(inputs.captures, flows, facts),
    lines: excerptLines(logs.publish(facts.sources), facts),
  };
  if (keepsFiles) {
    renameSync(trace, join(keep.folder, digest));
    stageFiles(inputs.captures, keep.folder, digest);
  } else
    facts.notes.push(
      `The captures are over ${formatBytes(LIMITS.keptBytes)}, so only the cited frames and lines and their surroundings are kept with the incident.`,
    );
  return { facts, members, digest, exhibits, firings };
}

export async function requireCaptures(paths: readonly string[], scratch: string): Promise<Inputs> {
  const inputs = await collectInputs(paths, scratch);
  if (inputs.captures.length > 0) return inputs;
  throw new DispatchError('input', `${paths.join(', ')}: not a pcap or pcapng capture: it holds text.`);
}

/** Stamps without a year take it from a capture, else from a log that has one, else from the files' own dates. */
function calendarOf({ logs, modified }: Inputs, flows: Flows | undefined): Calendar {
  const captured = flows?.captures.find(({ frames }) => frames > 0)?.start;
  const dated =
    captured ??
    (logs.length > 1
      ? logs
          .values()
          .map(datedStart)
          .find((time) => time !== undefined)
      : undefined);
  return { latest: dated === undefined ? modified + TWO_DAYS : dated + HALF_A_YEAR };
}

async function digestOf({ captures, logs }: Inputs): Promise<string> {
  const digests: string[] = [];
  for (const { path } of [...captures, ...logs]) {
    const hash = createHash('sha256');
    await pipeline(createReadStream(path, { highWaterMark: 1024 * 1024 }), hash);
    digests.push(hash.digest('hex'));
  }
  return createHash('sha256').update(digests.sort().join()).digest('hex');
}
