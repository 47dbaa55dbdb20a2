// A remark is one thing that a log says, whenever and of whomever it says it.

import type { Groups } from '../../logs/groups';
import { LineParser } from '../../logs/line-parser';
import { LineFetcher } from '../../logs/lines';
import { templateOf } from '../../logs/meaning';
import type { SliceLists } from '../../logs/phrase';
import { type Reading, readLine } from '../../logs/reading';
import type { Statement, Topic } from '../../logs/statements';
import type { Slice } from '../../protocols/slice';

export interface Remark {
  readonly topic: Topic;
  /** The message, with what varies taken out. Undefined where it stands for all the wordings that are not told apart. */
  readonly template: string | undefined;
  readonly values: Groups;
  readonly slice: Slice | undefined;
  readonly lists?: SliceLists;
}

const THE_REST = -1;

/** Statements carry only numbers. The words of a few come from reading their lines again. */
export class Remarks {
  private readonly fetcher = new LineFetcher();
  /** By topic, and then by wording. */
  private readonly known: Map<number, Remark>[] = [];
  private readonly listing = new Map<Remark, Map<string, Remark>>();

  of({ topic, wording: given, offset }: Statement): Remark {
    const own = this.known[topic.id] ?? new Map<number, Remark>();
    const wording = topic.wordings.isApart(given) ? given : THE_REST;
    const known = own.get(wording);
    if (known) return known;
    const remark = wording === THE_REST ? restOf(topic) : remarkIn(topic, this.readingAt(topic, offset));
    this.known[topic.id] = own.set(wording, remark);
    return remark;
  }

  /** The remark, with what its phrase reads from the lines at `offsets`, which go on from it. */
  withMore(remark: Remark, offsets: readonly number[]): Remark {
    const { topic } = remark;
    const lists = topic.phrase.more?.(offsets.map((offset) => this.readingAt(topic, offset).entry.text));
    const [key, own] = [JSON.stringify(lists), this.listing.get(remark) ?? new Map<string, Remark>()];
    if (!own.has(key)) this.listing.set(remark, own.set(key, { ...remark, lists }));
    return own.get(key) as Remark;
  }

  textAt({ log }: Topic, offset: number): string {
    return this.fetcher.textAt(log.path, offset);
  }

  readingAt(topic: Topic, offset: number): Reading {
    return readLine(this.textAt(topic, offset), new LineParser(topic.format));
  }
}

const restOf = (topic: Topic): Remark => ({
  topic,
  template: undefined,
  values: topic.phrase.values ?? {},
  slice: undefined,
});

const remarkIn = (topic: Topic, { entry, meaning }: Reading): Remark => ({
  topic,
  template: templateOf(topic.phrase, entry.text),
  values: meaning?.values ?? {},
  slice: meaning?.slice,
});
