// Which files of a folder are followed, through rotation, truncation and deletion, and what is new in them.
import { readdirSync, type Stats, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { codeOf, unreadable } from '../errors';
import { isAside, kindOf } from '../gathering/file-kinds';
import { readAt } from '../logs/lines';
import { type Chunk, type Cursor, HEAD_BYTES, Tail } from './tail';

/** Of what the folder held before it was first watched, only this much is read. */
export const HISTORY = { seconds: 600, logBytes: 256 * 1024 } as const;
/** What is taken at once. The rest of a backlog waits for the next look. */
const MOST = { steps: 120, captureBytes: 48 << 20, logBytes: 8 << 20 } as const;
const STEP_SECONDS = 1;
const IDLE_SECONDS = 60;
/** Logs of different programs can begin with the same banner, but not for this long. */
const TELLING_BYTES = 256;

/** About a second of what was written. `time` is that of its first packet. */
export interface Step {
  readonly time: number | undefined;
  readonly chunks: Chunk[];
}

interface Entry {
  readonly stats: Stats;
  readonly tail?: Tail;
  readonly isCompanion?: boolean;
}

export class Folder {
  private tails: Tail[];
  private entries = new Map<string, Entry>();
  /** More was there than the latest look took. */
  isBehind = false;

  /** `since` is when it was first watched, and `cursors` how far it has been read. */
  constructor(
    readonly path: string,
    private readonly since: number,
    cursors: readonly Cursor[],
    public lastId: number,
  ) {
    this.tails = cursors.map((cursor) => new Tail(cursor));
  }

  get cursors(): Cursor[] {
    return this.tails.map(({ cursor }) => cursor);
  }

  /** Its configuration and keys. */
  get companions(): string[] {
    return [...this.entries].flatMap(([name, { isCompanion }]) => (isCompanion ? name : []));
  }

  /** Finds the files that are new or have changed. Gives what could not be read. */
  scan(now: number, isFirst: boolean): string[] {
    const [before, problems] = [this.entries, [] as string[]];
    for (const tail of this.tails) tail.closeIfOverwritten();
    this.entries = new Map();
    for (const name of this.names()) {
      try {
        const [stats, known] = [statSync(join(this.path, name)), before.get(name)];
        if (!stats.isFile()) continue;
        this.entries.set(
          name,
          known && isUnchanged(known.stats, stats) ? known : this.enter(name, stats, before, isFirst),
        );
      } catch (error) {
        if (codeOf(error) !== 'ENOENT') problems.push(unreadable(name, error).message);
      }
    }
    this.letGo(now);
    return problems;
  }

  /** Captures are taken in order of time, and logs in step with them, so that a backlog reads as it was written. */
  take(): Step[] {
    const { capture: captures = [], log: logs = [] } = Object.groupBy(this.tails, ({ cursor }) => cursor.kind);
    const backlog = backlogOf(captures);
    const { steps, hasMore } = takePackets(captures);
    const share = Math.min(hasMore ? 1 - backlogOf(captures) / backlog : 1, MOST.logBytes / backlogOf(logs));
    const lines = logs.flatMap((log) => log.takeLines(Math.ceil(log.backlog * share)) ?? []);
    this.isBehind = hasMore || (share < 1 && lines.length > 0);
    return lines.length > 0 ? [...steps, { time: undefined, chunks: lines }] : steps;
  }

  close(): void {
    for (const tail of this.tails) tail.close();
  }

  private names(): string[] {
    return readdirSync(this.path, { recursive: true, withFileTypes: true })
      .map(({ parentPath, name }) => relative(this.path, join(parentPath, name)).split(sep).join('/'))
      .filter((name) => !/(^|\/)\./.test(name) && !isAside(name, false))
      .sort();
  }

  private enter(name: string, stats: Stats, before: ReadonlyMap<string, Entry>, isFirst: boolean): Entry {
    const path = join(this.path, name);
    const head = readAt(path, 0, Buffer.allocUnsafe(HEAD_BYTES));
    const known = this.tailOf(name, stats, head, before);
    if (known) {
      // Of a file and its copy, the longer is read.
      if (!known.isOpen || stats.size >= known.cursor.offset + known.backlog) known.open(path, name, head);
      return { stats, tail: known };
    }
    const { kind } = kindOf(path, name);
    const isOld = stats.mtimeMs / 1000 < this.since - HISTORY.seconds;
    // All captures begin alike, up to their first packet.
    const isKnowable = kind === 'log' ? head.includes('\n') : kind === 'capture' && !isOld;
    if (!isKnowable) return { stats, isCompanion: kind === 'configuration' || kind === 'keys' };
    const tail = Tail.of(this.lastId + 1, name, kind as Cursor['kind'], head);
    tail.open(path, name, head);
    if (kind === 'capture' && tail.nextTime() === undefined) {
      tail.close();
      return { stats };
    }
    if (kind === 'capture' && isFirst) tail.skipPackets(HISTORY.seconds);
    else if (kind === 'log' && (isFirst || isOld)) tail.skipLines(isOld ? 0 : HISTORY.logBytes);
    this.lastId++;
    this.tails.push(tail);
    return { stats, tail };
  }

  private tailOf(name: string, { ino }: Stats, head: Buffer, before: ReadonlyMap<string, Entry>): Tail | undefined {
    const wasHere = (tail: Tail): boolean =>
      tail.cursor.name === name || before.get(tail.cursor.name)?.stats.ino === ino;
    const isTelling = ({ cursor }: Tail): boolean => cursor.kind === 'capture' || cursor.headBytes >= TELLING_BYTES;
    const isIt = (tail: Tail): boolean => tail.begins(head);
    return this.tails.filter(wasHere).find(isIt) ?? this.tails.filter(isTelling).find(isIt);
  }

  /** Closes what is read and has gone quiet, and forgets what is read and gone. */
  private letGo(now: number): void {
    const written = new Map([...this.entries.values()].map(({ tail, stats }) => [tail, stats.mtimeMs / 1000]));
    for (const tail of this.tails) {
      const isQuiet = now - (written.get(tail) ?? 0) > IDLE_SECONDS;
      if (isQuiet && !tail.hasMore) tail.close();
    }
    this.tails = this.tails.filter((tail) => written.has(tail) || tail.isOpen);
  }
}

function isUnchanged(one: Stats, other: Stats): boolean {
  return one.ino === other.ino && one.size === other.size && one.mtimeMs === other.mtimeMs;
}

const backlogOf = (tails: readonly Tail[]): number => tails.reduce((sum, { backlog }) => sum + backlog, 0);

function takePackets(captures: readonly Tail[]): { steps: Step[]; hasMore: boolean } {
  const next = new Map<Tail, number>();
  const lookAhead = (tail: Tail): void => {
    const time = tail.nextTime();
    if (time === undefined) next.delete(tail);
    else next.set(tail, time);
  };
  for (const tail of captures) lookAhead(tail);
  const steps: Step[] = [];
  let room: number = MOST.captureBytes;
  const isFull = (): boolean => room <= 0 || steps.length === MOST.steps;
  while (next.size > 0 && !isFull()) {
    const time = Math.min(...next.values());
    const due = [...next.keys()].filter((tail) => (next.get(tail) as number) < time + STEP_SECONDS);
    const chunks = due.flatMap((tail) => tail.takePackets(time + STEP_SECONDS, MOST.captureBytes) ?? []);
    for (const tail of due) lookAhead(tail);
    room -= chunks.reduce((sum, { bytes }) => sum + bytes.length, 0);
    steps.push({ time, chunks });
  }
  return { steps, hasMore: next.size > 0 };
}
