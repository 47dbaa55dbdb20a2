import { type Evidence, overlap, type Span } from '../evidence/evidence';
import type { Facts } from '../evidence/facts';
import type { ProcedureKind } from '../flows/procedure';
import type { Signal } from '../flows/signal';
import { EPISODE_GAP_SECONDS } from '../logs/findings';
import { isSupi } from '../protocols/identities';
import { unique } from '../wording';

export interface Item extends Evidence {
  readonly index: number;
}

/** What others saw when they tried to reach an element. */
export const DIRECT: readonly Signal[] = ['unanswered', 'refused', 'undelivered'];
/** What follows from an element's being away. */
export const INDIRECT: readonly Signal[] = [
  'not-discovered',
  'not-registered',
  'dropped',
  'no-upf',
  'stopped',
  'crash-loop',
];

/** One episode's evidence, with the questions that fault families ask of it. */
export class Scene {
  readonly items: readonly Item[];

  constructor(
    readonly facts: Facts,
    episode: Span,
  ) {
    this.items = facts.evidence
      .map((item, index) => ({ ...item, index }))
      .filter((item) => !item.placeholder && overlap(item, episode, item.alarm ? 1 : EPISODE_GAP_SECONDS));
  }

  of(...signals: readonly Signal[]): Item[] {
    return this.items.filter(({ signal }) => signals.includes(signal));
  }

  about(nf: string | null, ...signals: readonly Signal[]): Item[] {
    return this.of(...signals).filter(({ about }) => about === nf);
  }

  troublesAbout(nf: string | null): Item[] {
    return nf === null ? [] : this.about(nf, ...DIRECT, ...INDIRECT);
  }

  failures(procedure: ProcedureKind, cause?: RegExp): Item[] {
    return this.of('failed').filter((item) => item.procedure === procedure && (!cause || cause.test(item.cause ?? '')));
  }

  completions(procedure: ProcedureKind): Item[] {
    return this.of('completed').filter((item) => item.procedure === procedure);
  }

  during({ during }: Item): Item[] {
    return this.items.filter(({ index }) => during.includes(index));
  }

  /** The items with one of `signals` that happened while any of `items` did. */
  alongside(items: readonly Item[], ...signals: readonly Signal[]): Item[] {
    return this.of(...signals).filter((other) => !items.includes(other) && items.some((item) => overlap(item, other)));
  }

  sees(plane: Facts['planes'][number]): boolean {
    return this.facts.planes.includes(plane);
  }

  hasLogOf(nf: string | null): boolean {
    return this.facts.elements.some((element) => element.nf === nf && element.software !== undefined);
  }

  /** Whether every one of these subscribers went on to complete the procedure. */
  recovered(items: readonly Item[], procedure: ProcedureKind): boolean {
    const completed = lastTimes(this.completions(procedure));
    const failed = [...lastTimes(items)];
    return failed.length > 0 && failed.every(([subscriber, time]) => (completed.get(subscriber) ?? 0) > time);
  }

  /** An element's own word that it is up again. */
  readyAfter(nf: string | null, items: readonly Item[]): Item | undefined {
    return this.about(nf, 'ready').findLast(({ end }) => nf !== null && end > endOf(items));
  }
}

function lastTimes(items: readonly Item[]): Map<string, number> {
  const times = new Map<string, number>();
  for (const { subscribers, spans } of items) {
    for (const [at, subscriber] of subscribers.entries())
      times.set(subscriber, Math.max(times.get(subscriber) ?? 0, spans[at]?.[1] ?? 0));
  }
  return times;
}

export function supisOf(items: readonly Evidence[]): string[] {
  return unique(items.flatMap(({ subscribers }) => subscribers.filter(isSupi))).sort();
}

export function startOf(items: readonly Span[]): number {
  return Math.min(...items.map(({ start }) => start));
}

export function endOf(items: readonly Span[]): number {
  return Math.max(0, ...items.map(({ end }) => end));
}

/** The first value of that name among the items. */
export function valueIn(items: readonly Item[], name: string): string | undefined {
  return items.find(({ values }) => values[name])?.values[name];
}

/** Whether some of the items name a subscriber other than these. */
export function namesOthers(items: readonly Item[], own: readonly string[]): boolean {
  const known = new Set(own);
  return items.some(({ subscribers }) => subscribers.some((subscriber) => !known.has(subscriber)));
}

/** Whether two items could be of the same request, going by that value. */
export function agree(a: Item, b: Item, name: string): boolean {
  return b.procedure === 'registration' || !a.values[name] || !b.values[name] || a.values[name] === b.values[name];
}
