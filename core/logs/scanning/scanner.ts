import { LEVELS } from '../../trace/lines';
import { withRoom } from '../../trace/numbers';
import { type Calendar, Stamps } from '../clock';
import type { LogFormat } from '../format';
import { FORMATS } from '../formats';
import { hashOf } from '../hash';
import { codeOf } from '../identities';
import { LineParser } from '../line-parser';
import { hasSplitWord, rawLine, textOf } from '../lines';
import { type Meaning, templateOf } from '../meaning';
import { PHRASES } from '../phrasebook';
import { type Reading, readLine } from '../reading';
import { type Batch, type Gist, keyOfGist, MARK, NO_FORMAT, type Scanned, type Voice } from './batch';
import { Listing } from './listing';
import { Shapes } from './shapes';

/** Every batch carries both lists, so they are begun again once they are this long. */
const LONGEST_LIST = 256;

/** Some bytes of a file. Its lines are those that begin from `from` up to `to`, and the last may run on past that. */
export interface Stretch {
  readonly bytes: Buffer;
  readonly offset: number;
  readonly from: number;
  readonly to: number;
}

const keyOfVoice = ({ format, element, writer = '' }: Voice): string => `${format} ${element} ${writer}`;
const isSameVoice = (a: Voice, b: Voice): boolean =>
  a.format === b.format && a.element === b.element && a.writer === b.writer;
const isSameGist = (a: Gist, b: Gist): boolean => a.phrase === b.phrase && a.about === b.about && !a.cause && !b.cause;

/** Turns bytes into batches. Its result depends on nothing that it scanned before, so any thread can scan any stretch. */
export class Scanner {
  private readonly parser = new LineParser();
  private readonly phrases = new Map(PHRASES.map((phrase, place) => [phrase, place]));
  private readonly stamps: Stamps;
  private readonly voices = new Listing(keyOfVoice, isSameVoice);
  private readonly gists = new Listing(keyOfGist, isSameGist);
  private start = new Uint32Array();
  private marks = new Uint8Array();
  private time = new Float64Array();
  private subscriber = new Float64Array();
  private voice = new Uint32Array();
  private gist = new Uint32Array();
  private wording = new Float64Array();

  constructor(
    calendar: Calendar,
    private readonly shapes: Shapes = new Shapes(),
  ) {
    this.stamps = new Stamps(calendar);
  }

  /** `format` is that of the lines above the stretch. */
  scan({ bytes, offset, from, to }: Stretch, format: number): Batch {
    if (this.voices.items.length + this.gists.items.length > LONGEST_LIST) this.forget();
    const { shapes } = this;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let opening: Batch['opening'];
    let [rows, current] = [0, format];
    for (let start = from; start < to; ) {
      const end = shapes.measure(bytes, view, start, current);
      const scanned = shapes.recall(bytes, view, start) ?? this.read(bytes, view, start, end, current);
      if (scanned.format !== NO_FORMAT) {
        current = scanned.format;
        opening ??= { line: textOf(rawLine(bytes, start, end)), format: current };
      }
      this.put(rows++, start, scanned);
      start = end + 1;
    }
    return {
      offset,
      start: this.start.slice(0, rows),
      marks: this.marks.slice(0, rows),
      time: this.time.slice(0, rows),
      subscriber: this.subscriber.slice(0, rows),
      voice: this.voice.slice(0, rows),
      gist: this.gist.slice(0, rows),
      wording: this.wording.slice(0, rows),
      voices: this.voices.items,
      gists: this.gists.items,
      opening,
    };
  }

  private read(bytes: Buffer, view: DataView, start: number, end: number, format: number): Scanned {
    const raw = rawLine(bytes, start, end);
    this.parser.format = format === NO_FORMAT ? undefined : FORMATS[format];
    const reading = readLine(textOf(raw), this.parser);
    const scanned = this.encode(reading, hasSplitWord(raw));
    this.shapes.learn(bytes, view, start, end, reading, scanned);
    return scanned;
  }

  private encode(
    { parsed, entry: { text: message }, level, stamp, meaning, subscriber }: Reading,
    splitWord: boolean,
  ): Scanned {
    const { entry, writer } = parsed;
    const moment = stamp === undefined ? undefined : this.stamps.read(stamp);
    const [element, format] = [entry?.element, placeOfFormat(parsed.format)];
    return {
      marks:
        LEVELS.indexOf(level) |
        (moment?.zoned ? MARK.zoned : 0) |
        (stamp === parsed.stamp ? 0 : MARK.looseStamp) |
        (!entry && message.trim() === '' ? MARK.blank : 0) |
        (message.startsWith(' ') || (!entry && message.startsWith('\t')) ? MARK.indented : 0) |
        (parsed.isHeading ? MARK.heading : 0) |
        (splitWord ? MARK.splitWord : 0),
      time: moment?.time ?? Number.NaN,
      subscriber: subscriber === undefined ? 0 : codeOf(subscriber),
      voice: this.voices.placeOf({ writer, element, format }),
      gist: meaning ? this.gistOf(meaning) : 0,
      wording: meaning ? wordingOf(meaning, message) : 0,
      format,
    };
  }

  private gistOf({ phrase: known, about, cause }: Meaning): number {
    return 1 + this.gists.placeOf({ phrase: this.phrases.get(known) as number, about, cause });
  }

  private put(row: number, start: number, { marks, time, subscriber, voice, gist, wording }: Scanned): void {
    if (row === this.start.length) this.makeRoom(row);
    this.start[row] = start;
    this.marks[row] = marks;
    this.time[row] = time;
    this.subscriber[row] = subscriber;
    this.voice[row] = voice;
    this.gist[row] = gist;
    this.wording[row] = wording;
  }

  private makeRoom(row: number): void {
    this.start = withRoom(this.start, row);
    this.marks = withRoom(this.marks, row);
    this.time = withRoom(this.time, row);
    this.subscriber = withRoom(this.subscriber, row);
    this.voice = withRoom(this.voice, row);
    this.gist = withRoom(this.gist, row);
    this.wording = withRoom(this.wording, row);
  }

  private forget(): void {
    this.voices.restart();
    this.gists.restart();
    this.shapes.forget();
  }
}

function wordingOf({ phrase, slice, values }: Meaning, message: string): number {
  let wording = templateOf(phrase, message);
  if (slice) wording += `\n${slice.sst} ${slice.sd}`;
  for (const name in values) wording += `\n${values[name]}`;
  return hashOf(wording);
}

export const placeOfFormat = (format: LogFormat | undefined): number => (format ? FORMATS.indexOf(format) : NO_FORMAT);
