// Opens an export with no store, no network and none of the original files, and reaches its conclusion again.
import { readFileSync, statSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import * as z from 'zod';
import { formatBytes, LIMITS } from '../capture/limits';
import type { RootCause } from '../diagnosis/diagnosis';
import { causalLinks, investigate } from '../diagnosis/investigator';
import { withOpinion } from '../diagnosis/model/opinion';
import { checked } from '../documents';
import { DispatchError, unreadable } from '../errors';
import { correlate, sortLinks } from '../findings/correlate';
import { Exhibits } from '../findings/exhibits';
import { Members } from '../findings/facts';
import { Incident } from '../incident/view';
import { digest } from '../remediation/proposal';
import { upgradeExport } from '../store/migrations';
import { diagnosisOf, retrace } from '../workflows/run';
import { type Moment, momentsOf } from './moments';
import { EXPORT_FORMAT, Manifest } from './packing';

export interface Replay {
  readonly incident: Incident;
  /** Correlation and diagnosis, run again on the stored facts, come to the stored conclusion. */
  readonly reproduced: boolean;
  readonly differences: readonly string[];
  readonly masked: boolean;
  readonly exported_at: number;
  readonly exhibits: Exhibits;
  readonly moments: readonly Moment[];
  readonly members: Members;
}

export function replay(path: string): Replay {
  const members = unzip(path);
  const refuse = (cause: string): never => {
    throw new DispatchError('input', `${path}: ${cause}.`);
  };
  const parsed = (name: string): unknown => {
    const bytes = members[name] ?? refuse(`not a Dispatch export, or a damaged one: it has no ${name}`);
    try {
      return JSON.parse(strFromU8(bytes));
    } catch {
      return refuse(`damaged: ${name} is not valid JSON`);
    }
  };
  const member = <Schema extends z.ZodType>(name: string, schema: Schema, value = parsed(name)): z.output<Schema> =>
    checked(value, schema, `${path}: damaged, in ${name}`);
  const { format } = member('manifest.json', z.object({ format: z.int().positive() }));
  if (format > EXPORT_FORMAT)
    refuse(
      `it was written by a newer Dispatch (format ${format}; this one reads up to ${EXPORT_FORMAT}). Upgrade to open it`,
    );
  const { files, masked, exported_at } = member('manifest.json', Manifest);
  for (const name of new Set([...Object.keys(files), ...Object.keys(members)])) {
    const bytes = members[name];
    if (name !== 'manifest.json' && (!bytes || digest(bytes) !== files[name]))
      refuse(
        `it has been altered or damaged since it was exported: ${name} does not match its checksum. Ask for a new export`,
      );
  }
  const exported = {
    incident: parsed('incident.json'),
    exhibits: parsed('exhibits.json'),
    members: members['subscribers.json'] && parsed('subscribers.json'),
    masked,
  };
  try {
    upgradeExport(exported, format);
  } catch {
    refuse(`damaged: it does not hold what an export of format ${format} holds`);
  }
  const incident = member('incident.json', Incident, exported.incident);
  const differences = differencesIn(incident);
  return {
    incident,
    reproduced: differences.length === 0,
    differences,
    masked,
    exported_at,
    exhibits: member('exhibits.json', Exhibits, exported.exhibits),
    moments: momentsOf(incident),
    members: member('subscribers.json', Members, exported.members),
  };
}

function unzip(path: string): Record<string, Uint8Array> {
  const tooLarge = new Error(`it is larger than the limit of ${formatBytes(LIMITS.exportBytes)} for an export`);
  let bytes: Buffer;
  try {
    if (statSync(path).size > LIMITS.exportBytes) throw tooLarge;
    bytes = readFileSync(path);
  } catch (error) {
    throw unreadable(path, error);
  }
  let total = 0;
  try {
    return unzipSync(bytes, {
      filter({ name, originalSize }) {
        total += originalSize;
        if (total > LIMITS.exportBytes) throw tooLarge;
        return !name.endsWith('/');
      },
    });
  } catch (error) {
    throw unreadable(
      path,
      error === tooLarge
        ? error
        : new Error(
            bytes.length === 0
              ? 'the file is empty'
              : 'not a Dispatch export, or a damaged or truncated one: it cannot be unzipped',
          ),
    );
  }
}

function differencesIn(incident: Incident): string[] {
  const rerun = incident.workflow && { ...incident.workflow, progress: retrace(incident.workflow).progress };
  const diagnosis = rerun
    ? diagnosisOf(rerun, incident.evidence)
    : withOpinion(investigate(incident), incident, incident.opinion);
  const links = sortLinks([...correlate(incident, incident.event.time_window), ...causalLinks(diagnosis, incident)]);
  const conclusion = (cause: RootCause | null | undefined): Record<string, string> => ({
    element: cause?.nf ?? 'none',
    category: cause?.category ?? 'none',
    confidence: cause?.confidence ?? 'none',
    'affected subscribers': cause?.affected_count
      ? `${cause.affected_count}, of cohorts ${cause.affected_cohorts.join(', ')}`
      : 'none',
    chain: cause?.chain.map((index) => `E${index + 1}`).join(' → ') || 'none',
  });
  const [stored, now] = [
    [incident.root_cause, ...incident.other_causes],
    [diagnosis.root_cause, ...diagnosis.other_causes],
  ];
  const differences = Array.from({ length: Math.max(stored.length, now.length) }, (_, at) => {
    const [before, after] = [conclusion(stored[at]), conclusion(now[at])];
    // Confidence follows from the grounds, so one that was stored without them cannot be worked out again.
    const hasGrounds = stored[at]?.grounds.length !== 0;
    const which = at === 0 ? "The root cause's" : `Cause ${at + 1}'s`;
    return Object.keys(before).flatMap((part) =>
      before[part] === after[part] || (part === 'confidence' && !hasGrounds)
        ? []
        : `${which} ${part}: stored as ${before[part]}, now ${after[part]}.`,
    );
  }).flat();
  const [taken, retaken] = [incident.workflow, rerun].map((run) =>
    [
      ...(run?.progress.path ?? []).map(({ step_id, action_id = step_id }) => action_id),
      run?.progress.ending?.outcome ?? 'no ending',
    ].join(' → '),
  );
  if (taken !== retaken) differences.push(`The workflow's path: stored as ${taken}, now ${retaken}.`);
  const edges = (all: typeof links): Set<string> => new Set(all.map(({ kind, from, to }) => `${kind} ${from} ${to}`));
  const changed = edges(links).symmetricDifference(edges(incident.links)).size;
  return changed > 0 ? [...differences, `The correlation graph differs in ${changed} of its edges.`] : differences;
}
