import type { Facts } from '../findings/facts';
import type { Finding } from '../findings/finding';
import { is, isLatestAnswer, type Signalling } from '../findings/observation';
import { endOf, overlap, type Span, stretchesOf } from '../findings/spans';
import { OVERDUE_SECONDS, type ProcedureKind } from '../flows/procedure';
import type { Signal } from '../flows/signal';
import { EPISODE_GAP_SECONDS } from '../logs/clock';
import { distinctAddresses } from './instances';
import { Subscribers } from './subscribers';

/** A finding, with its place among the facts' evidence. */
export type Item<Signals extends Signal = Signal> = Signalling<Finding & { readonly index: number }, Signals>;

/** What others saw when they tried to reach an element. */
export const DIRECT = ['unanswered', 'refused', 'undelivered'] as const;
export type Direct = Item<(typeof DIRECT)[number]>;
/** What follows from an element's being away. */
export const INDIRECT = ['not-discovered', 'not-registered', 'dropped', 'no-upf', 'stopped', 'crash-loop'] as const;

/** One instance of an NF, some findings about it, and the scene without those about its siblings. */
export interface Instance<Own extends Item> {
  readonly scene: Scene;
  readonly nf: string | null;
  readonly own: readonly Own[];
}

/** One episode's findings, with the questions that fault families ask of them. */
export class Scene {
  constructor(
    readonly facts: Facts,
    readonly items: readonly Item[],
  ) {}

  static of(facts: Facts, episode: Span): Scene {
    const items = facts.evidence.map((finding, index) => ({ ...finding, index }));
    const isLaterLife = (item: Item): boolean => item.end > episode.end && (is(item, 'ready') || isLatestAnswer(item));
    return new Scene(
      facts,
      items.filter(
        (item) =>
          isLaterLife(item) ||
          (item.signal !== 'placeholder' && overlap(item, episode, item.alarm ? 1 : EPISODE_GAP_SECONDS)),
      ),
    );
  }

  of<Signals extends Signal>(...signals: readonly Signals[]): Item<Signals>[] {
    return only(this.items, ...signals);
  }

  about<Signals extends Signal>(nf: string | null, ...signals: readonly Signals[]): Item<Signals>[] {
    return this.of(...signals).filter(({ about }) => about === nf);
  }

  troublesAbout(nf: string | null): Item[] {
    return nf === null ? [] : [...this.about(nf, ...DIRECT, ...INDIRECT), ...this.lossesOf(nf)];
  }

  /** What went with an element: its N2 association, and the sessions on it. */
  lossesOf(nf: string | null): Item[] {
    return this.about(nf, 'association-ended', 'stranded').filter(({ alarm }) => alarm);
  }

  /** A finding that gives no address may be about any instance of its NF, and is in the scene of each. */
  instances<Own extends Item>(items: readonly Own[], nfOf = (item: Own): string | null => item.about): Instance<Own>[] {
    return [...Map.groupBy(items, nfOf)].flatMap(([nf, own]) => {
      const addresses = distinctAddresses(own);
      if (addresses.length === 0) return [{ scene: this, nf, own }];
      return addresses.map((address) => {
        const isSibling = (item: Item): boolean => item.address !== address && addresses.includes(item.address ?? '');
        const scene = new Scene(
          this.facts,
          this.items.filter((item) => !isSibling(item)),
        );
        return { scene, nf, own: own.filter((item) => !isSibling(item)) };
      });
    });
  }

  failures(procedure: ProcedureKind): Item<'failed'>[] {
    return this.of('failed').filter((item) => item.procedure === procedure);
  }

  completions(procedure: ProcedureKind): Item<'completed'>[] {
    return this.of('completed').filter((item) => item.procedure === procedure);
  }

  during({ during }: Item): Item[] {
    return this.items.filter(({ id }) => during.includes(id));
  }

  /** The findings with one of `signals` that happened while any of `items` did. */
  alongside<Signals extends Signal>(items: readonly Item[], ...signals: readonly Signals[]): Item<Signals>[] {
    return this.of(...signals).filter((other) => !items.includes(other) && items.some((item) => overlap(item, other)));
  }

  /** The time around the last of some findings in which the captures run with no pause. All time, if none holds it. */
  capturedAround(items: readonly Item[]): Span {
    const captures = this.facts.sources.filter(({ kind }) => kind === 'capture');
    const last = { start: endOf(items), end: endOf(items) };
    return (
      stretchesOf(captures, OVERDUE_SECONDS).find((each) => overlap(each, last)) ?? {
        start: 0,
        end: Number.POSITIVE_INFINITY,
      }
    );
  }

  sees(plane: Facts['planes'][number]): boolean {
    return this.facts.planes.includes(plane);
  }

  hasLogOf(nf: string | null): boolean {
    return this.facts.elements.some((element) => element.nf === nf && element.software !== undefined);
  }

  /** Under whatever identity. */
  subscribers(items: readonly Pick<Item, 'shares'>[]): Subscribers {
    return Subscribers.in(this.facts.cohorts, items);
  }

  /** Those of them who are known by SUPI. */
  supis(items: readonly Pick<Item, 'shares'>[]): Subscribers {
    return this.subscribers(items).where(({ named }) => named);
  }

  /** An element's own word that it is up again. */
  readyAfter(nf: string | null, items: readonly Item[]): Item | undefined {
    return this.about(nf, 'ready').findLast(({ end }) => nf !== null && end > endOf(items));
  }
}

export function only<Signals extends Signal>(items: readonly Item[], ...signals: readonly Signals[]): Item<Signals>[] {
  return items.filter((item): item is Item<Signals> => is(item, ...signals));
}

/** The first value that any of the items has in that field. */
export function firstOf<Of, Field extends keyof Of>(items: readonly Of[], field: Field): Of[Field] | undefined {
  return items.find((item) => item[field] !== undefined)?.[field];
}

/** Whether the alarms name subscribers, and every one of them went on to complete the procedure. */
export function recovered(items: readonly Item[], procedure: ProcedureKind): boolean {
  const shares = items.filter(({ alarm }) => alarm).flatMap((item) => item.shares);
  return shares.length > 0 && shares.every(({ then_completed }) => then_completed.includes(procedure));
}

export const endpointOf = ({ address, port }: Item): string => [address, port].filter(Boolean).join(':');

export const packetsFirst = (a: Item, b: Item): number => Number(b.source === 'pcap') - Number(a.source === 'pcap');
