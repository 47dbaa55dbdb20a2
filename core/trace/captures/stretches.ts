// Which packets of each capture are signalling.
import { type Framing, type Nature, OTHER_TRAFFIC, type Packet, SIGNALLING } from '../../capture/packet';
import { startOfCutKey } from '../../keys/blanking';
import type { Dictionary } from '../dictionary';
import { Rows } from '../rows';
import type { TableWriter } from '../table';
import type { STRETCHES } from './layout';

/** To find a frame, at most this many are read. */
const LONGEST_STRETCH = 256;

const COLUMNS = { frame: 'u32', ordinal: 'u32', frames: 'u32', offset: 'f64', end: 'f64', framing: 'u32' } as const;

/** Where a stretch begins. */
export interface Mark {
  readonly row: number;
  readonly offset: number;
}

export const START: Mark = { row: 1, offset: 0 };

/** One file's packets, in stretches of the same nature. */
export class Stretches {
  /** Whether any packet was not, or not at once, known to be signalling. */
  isMixed = false;
  private readonly rows = new Rows(COLUMNS);
  private readonly natures: Readonly<Nature>[] = [OTHER_TRAFFIC];
  private readonly cutKeys: number[] = [];
  private nature: Readonly<Nature> | undefined;
  private end = 0;
  private nextFrame = 0;
  private room = 0;

  constructor(private readonly framings: Dictionary<Framing>) {}

  /** Where the packets so far end. */
  get last(): Mark {
    return { row: this.rows.size, offset: this.end };
  }

  /** Gives the stretch that the packet begins, if it begins one. */
  add(packet: Packet, found: Readonly<Nature>): Mark | undefined {
    const nature = found.isSignalling ? SIGNALLING : found;
    const follows = packet.offset + packet.recordStart === this.end && packet.frame === this.nextFrame;
    const begun = nature !== this.nature || !follows || this.room === 0 ? this.begin(packet, nature) : undefined;
    this.room--;
    this.nextFrame = packet.frame + 1;
    this.end = packet.offset + packet.recordEnd;
    const key = nature === OTHER_TRAFFIC ? packet.end : startOfCutKey(packet.bytes, packet.start, packet.end);
    if (key < packet.end) this.cutKeys.push(packet.offset + key, packet.offset + packet.end);
    return begun;
  }

  cutKeysBetween(first: Mark, last: Mark): number[] {
    return rangesBetween(first, last, this.cutKeys);
  }

  /** All that is not known to be signalling, and the blocks of secrets. */
  holesBetween(first: Mark, last: Mark, secretBlocks: readonly number[]): number[] {
    this.close();
    const { offset, end } = this.rows.columns;
    const secrets = rangesBetween(first, last, secretBlocks);
    const holes: number[] = [];
    const leaveOut = (from: number, to: number): void => {
      if (holes.at(-1) === from) holes[holes.length - 1] = to;
      else holes.push(from, to);
    };
    let secret = 0;
    for (let row = first.row; row < last.row; row++) {
      const from = offset[row] as number;
      for (; (secrets[secret] ?? from) < from; secret += 2)
        leaveOut(secrets[secret] as number, secrets[secret + 1] as number);
      if (!this.natures[row]?.isSignalling) leaveOut(from, end[row] as number);
    }
    return holes.concat(secrets.slice(secret));
  }

  /** Adds the stretches of signalling to `table`. Gives the shifts between the kept frames' numbers and the original's. */
  list(table: TableWriter<typeof STRETCHES.columns>, holes: readonly number[]): number[] {
    const { frame, ordinal, frames, offset, framing } = this.rows.columns;
    const shifts: number[] = [];
    let [framesLeftOut, bytesLeftOut, hole] = [0, 0, 0];
    for (let row = 1; row < this.rows.size; row++) {
      if (!this.natures[row]?.isSignalling) {
        framesLeftOut += frames[row] as number;
        continue;
      }
      const from = offset[row] as number;
      for (; (holes[hole] ?? from) < from; hole += 2)
        bytesLeftOut += (holes[hole + 1] as number) - (holes[hole] as number);
      const keptFrame = (ordinal[row] as number) - framesLeftOut;
      const shift = (frame[row] as number) - keptFrame;
      if (shift !== (shifts.at(-1) ?? 0)) shifts.push(keptFrame, shift);
      const [at, { block }] = [table.add(), table];
      block.frame[at] = frame[row] as number;
      block.frames[at] = frames[row] as number;
      block.offset[at] = from;
      block.keptFrame[at] = keptFrame;
      block.keptOffset[at] = from - bytesLeftOut;
      block.framing[at] = framing[row] as number;
    }
    return shifts;
  }

  private begin(packet: Packet, nature: Readonly<Nature>): Mark {
    this.close();
    const row = this.rows.add();
    const { frame, ordinal, offset, framing } = this.rows.columns;
    frame[row] = packet.frame;
    ordinal[row] = packet.ordinal;
    offset[row] = packet.offset + packet.recordStart;
    framing[row] = this.framings.codeOf(packet.framing);
    this.natures.push(nature);
    this.nature = nature;
    this.room = nature === OTHER_TRAFFIC ? -1 : LONGEST_STRETCH;
    this.isMixed ||= nature !== SIGNALLING;
    return { row, offset: offset[row] as number };
  }

  private close(): void {
    const [row, { frame, frames, end }] = [this.rows.size - 1, this.rows.columns];
    frames[row] = this.nextFrame - (frame[row] as number);
    end[row] = this.end;
  }
}

/** Ranges are given by the start and the end of each, in order. */
function rangesBetween(first: Mark, last: Mark, ranges: readonly number[]): number[] {
  const isInside = (start: number): boolean => start >= first.offset && start < last.offset;
  return ranges.filter((_, at) => isInside(ranges[at & ~1] as number));
}
