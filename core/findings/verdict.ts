// With no alarm, tells "healthy" from "I can't tell" and from "there is nothing of ours here".
import type { Flows } from '../flows/flows';
import { spanOfFiles } from '../flows/rotation';
import { PLANES } from '../protocols/messages';
import { counted, listed } from '../wording';
import { describeTraffic } from './captures/notes';
import type { Verdict } from './facts';
import { is } from './observation';
import type { Sighting } from './sighting';

const ERROR_LINES_QUOTED = 5;
const UNEXPLAINED =
  'Procedures complete, but nothing shows these errors to be harmless. Collect the same logs while a phone attaches again.';
const LEFT_WAITING =
  'A phone was still waiting for the core when one recording ended, and no later one shows the answer. If the files are one capture, name them as a set, such as n2-01.pcap and n2-02.pcap.';

interface Quiet {
  readonly captured: Flows | undefined;
  /** The same, if it is of a 5G core. */
  readonly flows: Flows | undefined;
  readonly sightings: readonly Sighting[];
  /** The errors that nothing shows to be harmless. */
  readonly unexplained: readonly Sighting[];
  /** What was seen of it, in words. */
  readonly userPlane: string;
  readonly understoodLogs: boolean;
  /** The capture hides how some procedure ended. */
  readonly hasHidden: boolean;
  readonly hasUnread: boolean;
  /** What was complained of is not seen to work. */
  readonly isComplaintOpen: boolean;
}

export function quietVerdict(quiet: Quiet): { verdict: Verdict; reasons: string[] } {
  const { captured, flows, sightings, unexplained, understoodLogs, hasHidden, hasUnread } = quiet;
  if (hasHidden) return { verdict: 'inconclusive', reasons: [] };
  if (hasUnread)
    return { verdict: 'inconclusive', reasons: ['No failure was found, but some of the evidence could not be read.'] };
  const errors = sightings.filter(({ what }) => what.source === 'log' && is(what, 'error', 'ue-protocol'));
  if (isSeenToWork(quiet, errors)) {
    if (unexplained.length > 0) return { verdict: 'inconclusive', reasons: [UNEXPLAINED, ...quoted(unexplained)] };
    if (flows && isLeftWaiting(flows)) return { verdict: 'inconclusive', reasons: [LEFT_WAITING] };
    return quiet.isComplaintOpen
      ? { verdict: 'inconclusive', reasons: [] }
      : { verdict: 'healthy', reasons: [describeHealthy(quiet)] };
  }
  const hasTls = captured?.losses.hidesTls ?? false;
  if (captured && !flows && !hasTls && !understoodLogs)
    return { verdict: 'no-signalling', reasons: [describeTraffic(captured)] };
  const collect =
    hasTls && !flows
      ? "the NFs' logs, or N2 and N4, which TLS does not hide"
      : "N2, SBI and N4, or the AMF's and SMF's logs, while a phone tries to attach";
  return {
    verdict: 'inconclusive',
    reasons: [`No procedure is seen to complete or to fail. Collect ${collect}.`, ...quoted(errors)],
  };
}

/** Its answer may have come between two recordings, or never. Only in the last one is a timer still running. */
function isLeftWaiting({ recordings, procedures }: Flows): boolean {
  const last = recordings.at(-1);
  if (!last || recordings.length < 2) return false;
  const { start } = spanOfFiles(last.captures);
  return procedures
    .where(
      ({ plane, turn, outcome, wasOverdue }) => plane === 'n2' && turn !== 'ue' && (outcome === 'open' || wasOverdue),
    )
    .some((row) => procedures.book.startOf(row).time < start);
}

function describeHealthy({ flows, sightings, userPlane }: Quiet): string {
  const planes = PLANES.filter((plane) => flows?.messages[plane]).map((plane) => plane.toUpperCase());
  const seen = planes.length > 0 ? ` The captures show ${listed(planes)}.` : '';
  const hasSignalling = sightings.some(({ what }) => what.signal === 'completed');
  return `${hasSignalling ? 'Signalling is healthy.' : 'No procedure was seen.'}${seen} ${userPlane}`;
}

/** An NG Setup is proof enough only in a capture, which shows that no phone waits, and while no log complains. */
function isSeenToWork({ flows, sightings }: Quiet, errors: readonly Sighting[]): boolean {
  const completed = sightings.filter(({ what }) => is(what, 'completed', 'carried'));
  if (completed.some(({ what }) => what.procedure !== 'ng_setup')) return true;
  if (!flows) return false;
  const waiting = flows.procedures.where(({ outcome }) => outcome === 'open' || outcome === 'abandoned').length;
  return completed.length > 0 && !waiting && errors.length === 0;
}

function quoted(errors: readonly Sighting[]): string[] {
  const lines = errors.slice(0, ERROR_LINES_QUOTED).flatMap((error) => {
    const [first] = error.proof().citations;
    return first && 'line' in first ? `Error in ${first.file} line ${first.line}: ${first.text.slice(0, 300)}` : [];
  });
  const more = errors.length - lines.length;
  return more > 0 ? [...lines, `There are ${counted(more, 'more kind')} of error line.`] : lines;
}
