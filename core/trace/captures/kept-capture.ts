// The copy of a capture that holds only its signalling. Most of it is made while the capture is still being decoded.
import type { CaptureFile, CaptureSummary } from '../../capture/capture-set';
import type { Nature, Packet } from '../../capture/packet';
import type { TableWriter } from '../table';
import type { Copier } from './copy';
import type { STRETCHES } from './layout';
import { withOriginal, writeOriginal } from './originals';
import { type Mark, START, type Stretches } from './stretches';

export interface Destination {
  readonly to: string;
  readonly copy: Copier;
  readonly partBytes: number;
}

export class KeptCapture {
  private copied = START;
  /** Copying lags by a part, by when nearly every connection in it has shown its nature. */
  private nextPartEnd = START;
  private bytesLeftOut = 0;
  private readonly parts: Promise<void>[] = [];

  constructor(
    private readonly file: CaptureFile,
    private readonly stretches: Stretches,
    private readonly destination: Destination,
  ) {}

  add(packet: Packet, nature: Readonly<Nature>): void {
    const begun = this.stretches.add(packet, nature);
    // A file of nothing but signalling waits, since the system may be able to clone it.
    if (!begun || !this.stretches.isMixed) return;
    if (begun.offset - this.nextPartEnd.offset < this.destination.partBytes) return;
    if (this.nextPartEnd !== START) this.copyPart(packet.secretBlocks);
    this.nextPartEnd = begun;
  }

  /** Adds the stretches of signalling to `table`, and gives the work that completes their copy. */
  finish(
    { name: _, secretBlocks = [], ...summary }: CaptureSummary,
    table: TableWriter<typeof STRETCHES.columns>,
  ): (hasSbi: boolean) => Promise<void> {
    const { stretches, file, destination } = this;
    // What follows damage may be anybody's traffic.
    const isDamaged = summary.ending !== 'end' && stretches.last.offset > 0;
    const last = isDamaged ? stretches.last : { ...stretches.last, offset: Number.POSITIVE_INFINITY };
    const holes = stretches.holesBetween(START, last, secretBlocks);
    const shifts = stretches.list(table, holes);
    // A connection that was left out of the parts may since have turned out to be signalling.
    const partsHold = bytesIn(stretches.holesBetween(START, this.copied, secretBlocks)) === this.bytesLeftOut;
    const first = partsHold ? this.copied : START;
    const holesInRest = stretches.holesBetween(first, last, secretBlocks);
    return async (hasSbi) => {
      await Promise.all([...this.parts, this.copy(first, last, holesInRest, hasSbi)]);
      if (holes.length > 0 || isDamaged || withOriginal(file).original)
        writeOriginal(destination.to, { summary, shifts });
    };
  }

  private copyPart(secretBlocks: readonly number[]): void {
    const holes = this.stretches.holesBetween(this.copied, this.nextPartEnd, secretBlocks);
    const part = this.copy(this.copied, this.nextPartEnd, holes, true);
    // A reading that is done again never waits for its parts.
    part.catch(() => {});
    this.parts.push(part);
    this.bytesLeftOut += bytesIn(holes);
    this.copied = this.nextPartEnd;
  }

  private copy(first: Mark, last: Mark, holes: number[], hasSbi: boolean): Promise<void> {
    const { to, copy } = this.destination;
    const end = Number.isFinite(last.offset) ? last.offset : undefined;
    const cutKeys = this.stretches.cutKeysBetween(first, last);
    return copy({ from: this.file.path, to, start: first.offset, end, holes, hasSbi, cutKeys });
  }
}

const bytesIn = (holes: readonly number[]): number => holes.reduce((sum, edge, at) => sum + (at & 1 ? edge : -edge), 0);
