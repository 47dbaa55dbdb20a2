import { SIGNALS } from '../flows/signal';
import { EPISODE_GAP_SECONDS } from '../logs/findings';
import { isSupi } from '../protocols/identities';
import { counted } from '../wording';
import { type Observation, overlap, type Span } from './evidence';
import { isAlarming } from './harmless';

/** A clue or context this far from any symptom has nothing to say about it. */
const NEAR_SECONDS = { clue: 30, context: EPISODE_GAP_SECONDS } as const;
const MOST_EPISODES = 12;

/** The stretches of trouble, the latest first. Quiet for an hour ends one. */
export function episodesOf(symptoms: readonly Span[], gap: number = EPISODE_GAP_SECONDS): Span[] {
  const episodes: { start: number; end: number }[] = [];
  for (const { start, end } of symptoms.filter(({ start }) => start > 0).toSorted((a, b) => a.start - b.start)) {
    const last = episodes.at(-1);
    if (last && start - last.end <= gap) last.end = Math.max(last.end, end);
    else episodes.push({ start, end });
  }
  return episodes.length === 0 && symptoms.length > 0 ? [{ start: 0, end: 0 }] : episodes.reverse();
}

export interface Selection {
  readonly kept: Observation[];
  readonly notes: string[];
}

/** Keeps the symptoms, and of the rest only what bears on them. Errors that bear on nothing are marked harmless. */
export function selectRelevant(observations: readonly Observation[], window: Span | undefined): Selection {
  const notes: string[] = [];
  let symptoms = observations.filter(isAlarming);
  if (window && symptoms.length > 0) {
    const inside = symptoms.filter((each) => overlap(each, window));
    if (inside.length === 0)
      notes.push("Nothing went wrong inside the event's time window, so the whole of the evidence was used.");
    else if (inside.length < symptoms.length)
      notes.push(
        `${counted(symptoms.length - inside.length, 'finding')} outside the event's time window were left out.`,
      );
    if (inside.length > 0) symptoms = inside;
  }
  const episodes = episodesOf(symptoms);
  const latest = episodes.slice(0, MOST_EPISODES);
  if (episodes.length > latest.length)
    notes.push(
      `The logs hold ${episodes.length} separate episodes of trouble. The latest ${latest.length} were examined.`,
    );
  symptoms = symptoms.filter((each) => latest.some((episode) => overlap(each, episode)));

  const bursts = episodesOf(symptoms, NEAR_SECONDS.clue);
  const chosen = new Set(symptoms);
  const troubles = Map.groupBy(
    symptoms.filter(({ signal }) => signal !== 'failed'),
    ({ about, reporter }) => about ?? reporter,
  );
  const failing = Map.groupBy(symptoms, ({ subscriber }) => subscriber);
  const capturesComplete = observations.some(({ source, signal }) => source === 'pcap' && signal === 'completed');
  const unnamedRefusals = symptoms.filter(({ about, subscriber }) => about === 'upf' && !isSupi(subscriber ?? ''));
  // An SMF logs the address before it has asked the UPF, so the session may yet fail.
  const mayHaveFailed = (item: Observation): boolean =>
    item.values?.early !== undefined &&
    [...(failing.get(item.subscriber) ?? []), ...unnamedRefusals].some(
      (each) => each.signal !== 'dnn-refused' && overlap(each, { start: item.end, end: item.end + 10 }, 0.1),
    );
  const served = new Set(
    observations
      .filter((item) => item.signal === 'completed' && item.values?.dnn && !mayHaveFailed(item))
      .map(requestOf),
  );

  const listeners = new Set(observations.filter(({ signal }) => signal === 'listening').map(({ address }) => address));

  const kept = observations.filter((item) => {
    if (item.harmless || isAlarming(item)) return chosen.has(item);
    const role = SIGNALS[item.signal] === 'context' ? 'context' : 'clue';
    const near = (role === 'context' ? latest : bursts).some((span) => overlap(item, span, NEAR_SECONDS[role]));
    if (role === 'clue') {
      if (!near && item.source === 'log')
        item.harmless = symptoms.length > 0 ? 'nothing failed around that time' : 'no procedure is seen to fail for it';
      return near;
    }
    const own = item.subscriber === undefined ? [] : (failing.get(item.subscriber) ?? []);
    if (item.signal === 'listening') {
      const called = (troubles.get(item.about) ?? []).flatMap(({ address }) => address ?? []);
      return near && called.some((address) => !listeners.has(address));
    }
    if (['started', 'ready', 'alive', 'discovered'].includes(item.signal))
      return near && tellsOfTrouble(item, troubles.get(item.about) ?? []);
    if (item.signal === 'requested')
      return (
        near &&
        !capturesComplete &&
        (item.procedure === 'deregistration' ? own.length > 0 : !served.has(requestOf(item)))
      );
    if (item.signal !== 'completed' || item.source !== 'log') return near;
    return near && !capturesComplete && !mayHaveFailed(item);
  });
  return { kept, notes };
}

/** A sign of an element's life matters if it came after its trouble began, or was its last answer before. */
function tellsOfTrouble({ signal, values, end }: Observation, troubles: readonly Observation[]): boolean {
  if (values?.how === 'first') return false;
  const isLastAnswer = values?.how === 'answered' || signal === 'discovered';
  return troubles.some(
    ({ start, reporter, about }) =>
      isLastAnswer || start < end || (signal === 'started' && reporter === (about ?? reporter)),
  );
}

function requestOf({ subscriber, values }: Observation): string {
  return `${subscriber} ${values?.dnn}`;
}
