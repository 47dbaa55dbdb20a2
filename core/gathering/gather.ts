// Reads the files once, into the trace and the facts.

import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { readConfiguration } from '../configuration/reading';
import { DispatchError } from '../errors';
import { readComplaint } from '../findings/complaint';
import { examine } from '../findings/examine';
import { excerptFrames } from '../findings/excerpt-frames';
import { excerptLines } from '../findings/excerpt-lines';
import { outcomesIn } from '../findings/logs/outcomes';
import { calendarOf } from '../logs/calendar';
import type { Calendar } from '../logs/clock';
import type { LogFile } from '../logs/files';
import { Logs } from '../logs/reader';
import { PacketIndex } from '../trace/captures/packet-index';
import { subscribersKnownAs } from '../trace/captures/queries/identities';
import { subscribersAt } from '../trace/captures/queries/subscribers';
import { writeOutcomes } from '../trace/line-writer';
import { listed } from '../wording';
import type { Aid } from '../work/job';
import type { Firing } from '../workflows/fired';
import { readCapturesInto } from './captures';
import { keepConfiguration } from './configuration';
import type { Gathered, GatherRequest } from './gather-job';
import { type Candidate, candidatesOf, digestOfAll, type InputFile, repeatsAmong, settled } from './holdings';
import { collectInputs, type Inputs } from './inputs';
import { beginTrace, finishTrace, lackOfRoom } from './keeping';
import { DroppedKeys } from './keys';
import { keepTraffic } from './traffic';

/** V8 lets a heap grow to four times what is alive in it. Curbing that costs a tenth more time, so only large captures do. */
const WORTH_CURBING_BYTES = 512 << 20;

export async function gather(request: GatherRequest, aid: Aid): Promise<Gathered> {
  const { onProgress, scratch } = aid;
  onProgress({ step: 'Opening the files', fraction: 0 });
  for (const path of request.captures ?? []) await requireCaptures([path], scratch);
  const { inputs, candidates, repeated } = await distinctInputs(request, aid);
  const total = sizeOf([...inputs.captures, ...inputs.logs]) || 1;
  if (sizeOf(inputs.captures) > WORTH_CURBING_BYTES) setFlagsFromString('--heap-growing-percent=60');
  const noRoom = request.keep && lackOfRoom(request.keep, total);
  /** Where the trace is written, if it is kept. */
  const trace = request.keep && !noRoom ? beginTrace(request.keep) : undefined;
  let done = 0;
  const report = (step: string) => (bytes: number) => onProgress({ step, fraction: (done + bytes) / total });

  const configuration = readConfiguration(inputs.configuration, inputs.others);
  const keys = new DroppedKeys(inputs, configuration);
  if (request.onto) await keys.recall(request.onto, scratch, repeated, request.seal);
  const captures = readCapturesInto(trace, inputs.captures, keys.keyring, report('Decoding the captures'), aid.copy);
  const { flows } = captures;
  if (request.paths.length > 0) keys.refuseLoss(flows);
  const opened = keys.remember(trace, flows, request);
  done = sizeOf(inputs.captures);

  const calendar = calendarOf(inputs.logs, flows?.captures.find(({ frames }) => frames > 0)?.start, inputs.modified);
  const logs = await Logs.read(inputs.logs, {
    calendar,
    trace: trace ?? join(scratch, 'trace'),
    keep: trace !== undefined,
    scratch,
    scanner: aid.scripts && join(aid.scripts, 'scanner.js'),
    onProgress: (name, bytes) => report(`Reading ${name}`)(bytes),
  });

  onProgress({ step: 'Weighing the evidence', fraction: 1 });
  const { baseline, window, workflows = [] } = request;
  const complaint = readComplaint(request.complaint ?? '', (identity) => namesIn(trace, identity));
  const { facts, members, followed } = examine({
    flows,
    logs,
    baseline,
    looks: request.looks,
    window,
    complaint,
    skipped: inputs.skipped,
    configuration,
  });
  facts.notes.push(...keys.notes);
  if (noRoom) facts.notes.push(noRoom);
  if (trace) keepConfiguration(trace, configuration);
  if (trace) writeOutcomes(trace, outcomesIn(logs, members));
  const foreign = inputs.logs.filter((_, at) => logs.all[at]?.understood === 0);
  const firings = await firingsAmong(foreign, workflows, calendar);
  await captures.kept;
  if (trace && flows) keepTraffic(trace, inputs.captures, flows, followed, facts);
  const exhibits = trace
    ? {
        ...excerptFrames(PacketIndex.open(trace), facts),
        lines: excerptLines(logs.publish(facts.sources), facts),
      }
    : null;

  const holdings = await settled(candidates);
  const given = holdings.filter(({ fetched }) => !fetched);
  // A patch names its file, and versions are told apart by their folders, so configuration counts with its name.
  const named = new Set(inputs.configuration.map(({ name }) => name));
  const digests = given.map(({ name, digest }) => ({ digest: named.has(name) ? `${digest} ${name}` : digest }));
  const contents = given.length > 0 ? digestOfAll(digests, opened) : null;
  return {
    facts,
    members,
    contents,
    kept: trace ? finishTrace(trace, holdings, opened) : null,
    exhibits,
    firings,
    keyed: opened !== undefined,
  };
}

function namesIn(trace: string | undefined, identity: string): string[] {
  const index = trace === undefined ? undefined : PacketIndex.open(trace);
  return index ? subscribersAt(index, subscribersKnownAs(index, identity)).map(({ name }) => name) : [];
}

/** Reading the workflows takes as long as a small triage, so it waits until a log needs them. */
async function firingsAmong(
  logs: readonly LogFile[],
  folders: readonly string[],
  calendar: Calendar,
): Promise<Firing[]> {
  if (logs.length === 0 || folders.length === 0) return [];
  const [{ firingsIn }, { readFolders }] = await Promise.all([
    import('../workflows/firing'),
    import('../workflows/folder'),
  ]);
  const signatures = folders.flatMap(readFolders).flatMap(({ playbook }) => playbook?.signature ?? []);
  return logs.flatMap((log) => firingsIn(log, signatures, calendar));
}

function sizeOf(files: readonly InputFile[]): number {
  return files.reduce((sum, { path }) => sum + statSync(path).size, 0);
}

/** A file that is there twice would count everything in it twice. The one that the trace already holds stays. */
async function distinctInputs(
  request: GatherRequest,
  aid: Aid,
): Promise<{ inputs: Inputs; candidates: Candidate[]; repeated: InputFile[] }> {
  const found = await collectInputs(request.paths, aid.scratch, request);
  const files = [...found.captures, ...found.logs, ...found.configuration];
  const keptFirst = files.toSorted((a, b) => Number(b.origin === 'kept') - Number(a.origin === 'kept'));
  const candidates = candidatesOf(keptFirst, request.onto, aid);
  const repeats = await repeatsAmong(candidates);
  // Two versions of a folder have most of their files in common, and each needs them all.
  const isKept = (name: string | undefined): boolean =>
    files.some((file) => file.name === name && file.origin === 'kept');
  for (const { name, origin } of found.configuration)
    if (origin === 'kept' || !isKept(repeats.get(name))) repeats.delete(name);
  const isFirst = ({ name }: { name: string }): boolean => !repeats.has(name);
  const copies = [...repeats].map(([copy, first]) => `${copy} (as ${first})`);
  const note = `Left out, as the same as another file: ${listed(copies, 6)}.`;
  return {
    inputs: {
      ...found,
      captures: found.captures.filter(isFirst),
      logs: found.logs.filter(isFirst),
      configuration: found.configuration.filter(isFirst),
      skipped: repeats.size > 0 ? [...found.skipped, { note, wasEvidence: false }] : found.skipped,
    },
    candidates: candidates.filter(isFirst),
    repeated: found.captures.filter((capture) => !isFirst(capture)),
  };
}

export async function requireCaptures(paths: readonly string[], scratch: string): Promise<Inputs> {
  const inputs = await collectInputs(paths, scratch);
  if (inputs.captures.length > 0) return inputs;
  throw new DispatchError('input', `${paths.join(', ')}: not a pcap or pcapng capture: it holds text.`);
}
