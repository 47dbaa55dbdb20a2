// One log, taking its lines as they come. Here a line gets what depends on those above it: its time if it has no stamp,
// and the entry that it goes on from.
import { SIGNALS } from '../flows/signal';
import type { LineWriter } from '../trace/line-writer';
import { TAG } from '../trace/lines';
import type { Moment } from './clock';
import { FORMATS } from './formats';
import type { Identities } from './identities';
import { LineParser } from './line-parser';
import { LineFetcher } from './lines';
import { readLine } from './reading';
import { type Batch, type Gist, MARK, NO_FORMAT, type Voice } from './scanning/batch';
import { placeOfFormat } from './scanning/scanner';
import { GOES_ON, type Speaker, type Statements, type Topic } from './statements';
import { UNKNOWN } from './vocabulary/levels';
import { Writer } from './writers';

const MOST_WRITERS = 1000;

/** Where the lines of all the logs of a trace go. */
export interface Sinks {
  readonly index: LineWriter;
  readonly identities: Identities;
  readonly statements: Statements;
}

/** Where a writer's lines have got to. */
interface Pen {
  readonly writer: Writer;
  readonly author: number;
  /** Dumps and stack traces are part of the entry above them, once a writer is known to have a format. */
  hasFormat: boolean;
  /** The topic of the entry that its next line may go on from. */
  above: Topic | undefined;
}

/** A batch's voice, as this log knows it. */
interface Cast {
  readonly pen: Pen;
  readonly voice: Voice;
  readonly author: number;
  /** systemd's lines need no format. */
  readonly isSystemd: boolean;
  /** By gist: for times without a zone, and with one. */
  readonly topics: readonly [Topic[], Topic[]];
}

/** An error in no format is taken for more of the entry above it, unless that is known to be harmless. */
const mayTellMore = (above: Topic | undefined): boolean =>
  above !== undefined && above.phrase.signal !== 'benign' && SIGNALS[above.phrase.signal] !== 'context';

export class Log {
  lines = 0;
  /** Its lines that are not blank, how many of them are in a known format, and the number of the last. */
  written = 0;
  understood = 0;
  lastLine = 0;
  /** The last that has a format or a stamp. Those after it may have been written at any later time. */
  lastDated = 0;
  /** Its earliest and latest stamps. A log store exports the newest line first. */
  start: Moment | undefined;
  /** That of the last line that had one, as a place in `FORMATS`. */
  format = NO_FORMAT;
  /** In the index, a line's author is the NF that it names as its own, or else its writer. */
  private readonly authors: (string | Writer)[] = [];
  private readonly pens = new Map<string | undefined, Pen>();
  private readonly speakers = new Map<string, Speaker>();
  /** The writer that the last heading named. */
  private heading: string | undefined;
  /** Where its first line with a stamp is. */
  private firstStamped = 0;
  private latest = 0;
  private time = 0;
  private zoned: number = MARK.zoned;

  constructor(
    /** Its place among the trace's logs. */
    readonly id: number,
    readonly name: string,
    /** Where its text is, and how much of that is read. */
    readonly path: string,
    readonly bytes: number,
    private readonly sinks: Sinks,
  ) {}

  get end(): Moment | undefined {
    return this.start && { time: this.latest, zoned: this.start.zoned };
  }

  get isYearless(): boolean {
    if (this.start?.zoned !== false) return false;
    const { stamp = '' } = readLine(new LineFetcher().textAt(this.path, this.firstStamped), new LineParser());
    return !/^\d{4}/.test(stamp);
  }

  get writers(): Writer[] {
    return [...this.pens.values()].map(({ writer }) => writer);
  }

  /** The element of each author. */
  get elements(): (string | null)[] {
    return this.authors.map((author) =>
      typeof author === 'string' ? author : (author.elementOf() ?? author.named ?? null),
    );
  }

  /** False if the batch was scanned after a wrong guess at `format`, and reads otherwise for it. */
  follows({ opening }: Batch): boolean {
    if (!opening) return true;
    return placeOfFormat(new LineParser(FORMATS[this.format]).parse(opening.line).format) === opening.format;
  }

  push(batch: Batch): void {
    const { index, identities } = this.sinks;
    const casts: Cast[] = [];
    let [lastCode, lastNumber] = [0, 0];
    for (let at = 0; at < batch.start.length; at++) {
      const voice = batch.voice[at] as number;
      const marks = batch.marks[at] as number;
      if (marks & MARK.heading) {
        this.heading = batch.voices[voice]?.writer;
        casts.length = 0;
      }
      const cast = casts[voice] ?? this.cast(batch, voice, casts);
      const code = batch.subscriber[at] as number;
      if (code !== 0 && code !== lastCode) {
        lastCode = code;
        lastNumber = identities.numberOf(code);
      }
      const subscriber = code === 0 ? 0 : lastNumber;
      this.lines++;
      const level = marks & (MARK.blank | MARK.heading) ? 0 : this.take(batch, at, cast, subscriber);
      const tag = (cast.author << TAG.authorShift) | this.zoned | level;
      index.add(this.id, this.lines, batch.offset + (batch.start[at] as number), this.time, tag, subscriber);
      if (marks & MARK.splitWord) index.noteSplitWord();
    }
  }

  private get moment(): Moment {
    return { time: this.time, zoned: this.zoned !== 0 };
  }

  /** Takes a line that is not blank, and gives its level. */
  private take(batch: Batch, at: number, cast: Cast, subscriber: number): number {
    const { pen, voice } = cast;
    const marks = batch.marks[at] as number;
    const time = batch.time[at] as number;
    this.written++;
    this.lastLine = this.lines;
    if (pen.hasFormat || cast.isSystemd) this.understood++;
    if (voice.format !== NO_FORMAT || !Number.isNaN(time)) this.lastDated = this.lines;
    if (!Number.isNaN(time) && !(marks & MARK.looseStamp && pen.hasFormat)) {
      this.time = time;
      this.zoned = marks & MARK.zoned;
      if (time > pen.writer.latest) pen.writer.latest = time;
      if (!this.start) [this.start, this.firstStamped] = [this.moment, batch.offset + (batch.start[at] as number)];
      if (this.start.zoned === (this.zoned !== 0)) {
        if (time < this.start.time) this.start = this.moment;
        if (time > this.latest) this.latest = time;
      }
    }
    const isStatement = (batch.gist[at] !== 0 || pen.above !== undefined) && this.hear(batch, at, cast, subscriber);
    // A line that only goes on from another is no error of its own.
    if (voice.format === NO_FORMAT) return isStatement ? marks & TAG.level : 0;
    this.format = voice.format;
    return marks & TAG.level;
  }

  /** Gives a line to the entry that it goes on from, or makes it a statement of its own. True for the latter. */
  private hear(batch: Batch, at: number, cast: Cast, subscriber: number): boolean {
    const { pen } = cast;
    const { statements } = this.sinks;
    const marks = batch.marks[at] as number;
    const offset = batch.offset + (batch.start[at] as number);
    const [isInfo, hasFormat] = [(marks & TAG.level) === 0, cast.voice.format !== NO_FORMAT];
    const isIndented = (marks & MARK.indented) !== 0;
    const topic = this.topicOf(batch, batch.gist[at] as number, cast, isIndented);
    const goesOn = hasFormat ? !isInfo && isIndented : pen.hasFormat;
    const mayBePart = !topic || (topic.phrase.signal === 'error' && (isIndented || mayTellMore(pen.above)));
    if (pen.above && goesOn && mayBePart) {
      // A hex dump may hold a key.
      if (hasFormat || pen.above.phrase.signal === 'crash')
        statements.add(pen.above, GOES_ON, 0, this.time, this.lines, offset);
      return false;
    }
    pen.above = isInfo ? undefined : topic;
    if (topic) statements.add(topic, batch.wording[at] as number, subscriber, this.time, this.lines, offset);
    return topic !== undefined;
  }

  private topicOf(batch: Batch, gist: number, cast: Cast, isIndented: boolean): Topic | undefined {
    if (gist === 0) return undefined;
    const topics = cast.topics[this.zoned ? 1 : 0];
    topics[gist] ??= this.sinks.statements.topicOf(this.speakerOf(cast), batch.gists[gist - 1] as Gist);
    // An alarming word means nothing in a dump among known lines, or in what systemd says of any unit.
    const isRoutine = cast.voice.format === NO_FORMAT && ((cast.pen.hasFormat && isIndented) || cast.isSystemd);
    return isRoutine && topics[gist].phrase === UNKNOWN.suspect ? undefined : topics[gist];
  }

  private speakerOf({ pen: { author, writer }, voice: { element, format } }: Cast): Speaker {
    const { zoned } = this.moment;
    const key = `${author} ${element} ${format} ${zoned}`;
    const speaker = this.speakers.get(key) ?? { log: this, writer, element, format: FORMATS[format], zoned };
    this.speakers.set(key, speaker);
    return speaker;
  }

  private cast(batch: Batch, place: number, casts: Cast[]): Cast {
    const voice = batch.voices[place] as Voice;
    const [{ element }, pen, format] = [voice, this.penOf(voice.writer ?? this.heading), FORMATS[voice.format]];
    if (format) {
      pen.hasFormat = true;
      pen.writer.sign(format, element);
    }
    if (element && !this.authors.includes(element)) this.authors.push(element);
    const author = element ? this.authors.indexOf(element) : pen.author;
    casts[place] = { pen, voice, author, isSystemd: voice.writer === 'systemd', topics: [[], []] };
    return casts[place];
  }

  private penOf(name: string | undefined): Pen {
    const known = this.pens.get(name);
    if (known) return known;
    if (name !== undefined && this.pens.size >= MOST_WRITERS) return this.penOf(undefined);
    const writer = new Writer(name, this.name);
    const pen = { writer, author: this.authors.push(writer) - 1, hasFormat: false, above: undefined };
    this.pens.set(name, pen);
    return pen;
  }
}
