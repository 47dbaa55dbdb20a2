// A statement is a line that means something. There can be tens of millions, so they wait on disk until all are read.
import type { Cause } from '../protocols/causes';
import { type Block, Table, TableWriter } from '../trace/table';
import type { LogFormat } from './format';
import type { Log } from './log';
import type { Phrase } from './phrase';
import { PHRASES } from './phrasebook';
import { type Gist, keyOfGist } from './scanning/batch';
import { Wordings } from './wordings';
import type { Writer } from './writers';

const STATEMENTS = {
  name: 'statements',
  columns: { topic: 'u32', wording: 'f64', subscriber: 'u32', time: 'f64', line: 'u32', offset: 'f64' },
} as const;
const ROWS_AT_ONCE = 1 << 14;
/** Only damaged text has more different causes than this. Past it, a new one is taken as its bare phrase. */
const MOST_GISTS = 5000;

/** The wording of a line that goes on from the last statement of its topic, as a list or a stack trace does. */
export const GOES_ON = -1;

/** Who wrote some lines, and on which kind of clock. */
export interface Speaker {
  readonly log: Log;
  readonly writer: Writer;
  /** The NF that the lines themselves name as their own. */
  readonly element: string | undefined;
  readonly format: LogFormat | undefined;
  readonly zoned: boolean;
}

/** What the statements of one speaker share that differ only in their wording, their subscriber and their time. */
export interface Topic extends Speaker {
  readonly id: number;
  readonly phrase: Phrase;
  readonly about: string | undefined;
  readonly cause: Cause | undefined;
  /** Shared with whoever else says the same, so that a thousand rotated files tell no more apart than one. */
  readonly wordings: Wordings;
}

/** `subscriber` is a number in `Identities`, or 0. `time` is as written. It is overwritten by the next. */
export interface Statement {
  readonly topic: Topic;
  readonly wording: number;
  readonly subscriber: number;
  readonly time: number;
  readonly line: number;
  readonly offset: number;
}

export class Statements {
  /** By id. */
  readonly topics: Topic[] = [];
  private readonly table: TableWriter<typeof STATEMENTS.columns>;
  private readonly bySpeaker = new Map<Speaker, Map<string, Topic>>();
  private readonly wordings = new Map<string, Wordings>();

  constructor(private readonly scratch: string) {
    this.table = new TableWriter(scratch, STATEMENTS, ROWS_AT_ONCE);
  }

  topicOf(speaker: Speaker, given: Gist): Topic {
    const phrase = PHRASES[given.phrase] as Phrase;
    const hasRoom = this.wordings.size < MOST_GISTS || this.wordings.has(keyOfGist(given));
    const gist = hasRoom ? given : { phrase: given.phrase, about: phrase.about, cause: phrase.cause };
    const [key, own] = [keyOfGist(gist), this.bySpeaker.get(speaker) ?? new Map<string, Topic>()];
    const known = own.get(key);
    if (known) return known;
    const wordings = this.wordings.get(key) ?? new Wordings();
    const topic = { ...speaker, id: this.topics.length, phrase, about: gist.about, cause: gist.cause, wordings };
    this.wordings.set(key, wordings);
    this.bySpeaker.set(speaker, own.set(key, topic));
    this.topics.push(topic);
    return topic;
  }

  add(topic: Topic, wording: number, subscriber: number, time: number, line: number, offset: number): void {
    const [at, { block }] = [this.table.add(), this.table];
    block.topic[at] = topic.id;
    block.wording[at] = wording;
    block.subscriber[at] = subscriber;
    block.time[at] = time;
    block.line[at] = line;
    block.offset[at] = offset;
    if (wording !== GOES_ON) topic.wordings.add(wording);
  }

  /** Each statement so far, in the order of the files and their lines. */
  each(visit: (statement: Statement) => void): void {
    this.table.flush();
    const table = new Table(this.scratch, STATEMENTS, this.table.rows);
    const names = Object.keys(STATEMENTS.columns) as (keyof typeof STATEMENTS.columns)[];
    const statement = { topic: this.topics[0] as Topic, wording: 0, subscriber: 0, time: 0, line: 0, offset: 0 };
    for (let first = 0; first < table.rows; first += ROWS_AT_ONCE) {
      const columns = names.map((name) => [name, table.range(name, first, first + ROWS_AT_ONCE)]);
      const block: Block<typeof STATEMENTS.columns> = Object.fromEntries(columns);
      for (let at = 0; at < block.topic.length; at++) {
        statement.topic = this.topics[block.topic[at] as number] as Topic;
        statement.wording = block.wording[at] as number;
        statement.subscriber = block.subscriber[at] as number;
        statement.time = block.time[at] as number;
        statement.line = block.line[at] as number;
        statement.offset = block.offset[at] as number;
        visit(statement);
      }
    }
  }
}

export function reporterOf({ element, phrase, writer, format }: Topic): string | undefined {
  return element ?? writer.elementOf(format) ?? phrase.by;
}
