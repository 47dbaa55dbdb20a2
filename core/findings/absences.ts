// An element that went while the others carried on. With no phone to feel it that raises nothing, but it is not health.
import { CORE_NFS, nfLabel } from '../flows/nf';
import { describeCitation } from './citation';
import type { Source } from './facts';
import type { LogReport } from './logs/sightings';
import { is, isLostGnb, type Observation } from './observation';
import { describeInstance } from './sentences';
import type { Sighting } from './sighting';
import { endOf } from './spans';

/** Longer than it takes to stop a lab by hand, one terminal after another. */
const CARRIED_ON_SECONDS = 120;
const GOES_ON = 'the logs go on with no sign of it';

/** Beside `alarms`, it tells only of what went after the last of them. Their cause may have healed, and this has not. */
export function describeAbsence(
  logs: LogReport,
  sources: readonly Source[],
  alarms: readonly Sighting[],
): string | undefined {
  const since = alarms.length > 0 ? endOf(alarms) + CARRIED_ON_SECONDS : Number.NEGATIVE_INFINITY;
  const isLater = ({ end }: Sighting): boolean => end > since;
  const later = logs.sightings.filter(isLater);
  return (
    describeLoss(later, sources) ??
    (logs.lastGnb && isLater(logs.lastGnb) ? describeDesertion(logs.lastGnb, later) : undefined)
  );
}

function describeLoss(sightings: readonly Sighting[], sources: readonly Source[]): string | undefined {
  const lives = sightings.filter(
    ({ what }) =>
      what.source === 'log' &&
      (is(what, 'left', 'association-ended', 'started', 'ready') ||
        (is(what, 'completed') && what.procedure !== undefined)),
  );
  const stops = lives.filter(({ what }) => isOwnStop(what));
  const hasStopped = (nf: string, since: number): boolean =>
    stops.some(({ what, end }) => what.about === nf && end >= since);
  const carriesOn = ({ end: since }: Sighting, isWitness: (nf: string) => boolean): boolean =>
    since > 0 &&
    sources.some(
      (source) =>
        source.kind === 'log' &&
        source.end > since + CARRIED_ON_SECONDS &&
        source.elements.some((nf) => isWitness(nf) && !hasStopped(nf, since)),
    );
  const isBack = ({ what: { about }, end }: Sighting): boolean =>
    lives.some(
      (each) =>
        each.end > end &&
        (is(each.what, 'completed') || (is(each.what, 'started', 'ready') && each.what.about === about)),
    );

  const stopped = stops.find(
    (stop) =>
      CORE_NFS.includes(stop.what.about ?? '') &&
      !isBack(stop) &&
      carriesOn(stop, (nf) => CORE_NFS.includes(nf) && nf !== stop.what.about),
  );
  if (stopped) return sentence(`The ${nfLabel(stopped.what.about)} was told to stop`, stopped, GOES_ON);
  const [gnb, ...more] = lives.filter(({ what }) => isLostGnb(what));
  const likewise = more.length > 0 ? `, nor ${more.length === 1 ? 'has' : 'have'} ${more.length} more` : '';
  if (gnb) return sentence(`The ${describeInstance(gnb.what)} left the AMF`, gnb, `has not come back${likewise}`);
  const losses = lives.filter(
    (each) =>
      is(each.what, 'association-ended') &&
      each.what.about === 'amf' &&
      !isBack(each) &&
      !hasStopped('amf', each.end - CARRIED_ON_SECONDS),
  );
  const outlived = losses.find((loss) => carriesOn(loss, (nf) => nf !== 'ue'));
  if (outlived) return sentence('The gNB lost its AMF', outlived, GOES_ON);
  // An idle core logs nothing, so logs that are collected as the AMF dies end there. One that is stopped says so.
  const hasAmfLog = sources.some((source) => source.kind === 'log' && source.elements.includes('amf'));
  const unannounced = losses.find(
    ({ end }) => hasAmfLog && !CORE_NFS.some((nf) => hasStopped(nf, end - CARRIED_ON_SECONDS)),
  );
  return unannounced && sentence('The gNB lost its AMF', unannounced, "the AMF's log does not say that it was stopped");
}

/** An AMF with no gNB serves nobody. Only a stop signal near it shows that this was meant. */
function describeDesertion(lastGnb: Sighting, sightings: readonly Sighting[]): string | undefined {
  const isStopNear = ({ what, end }: Sighting): boolean => isOwnStop(what) && end >= lastGnb.end - CARRIED_ON_SECONDS;
  if (sightings.some(isStopNear)) return undefined;
  return sentence(`The ${describeInstance(lastGnb.what)} left the AMF`, lastGnb, 'no other gNB is seen there');
}

const isOwnStop = (what: Observation): boolean => is(what, 'left') && what.about === what.reporter;

function sentence(what: string, sighting: Sighting, why: string): string {
  const last = sighting.proof().citations.at(-1);
  const place = last && 'line' in last ? ` (${describeCitation(last)})` : '';
  return `${what}${place}, and ${why}. Check that it is running, and collect the logs while a phone tries to attach.`;
}
