// Follows captures that are complete, and does it again where the first reading shows how they should have been read.
import { type CaptureFile, type CaptureSummary, type Predecessor, peek, readCaptures } from '../capture/capture-set';
import { Keyring } from '../keys/keyring';
import { givingKeys } from '../protocols/decoder';
import { withOriginal } from '../trace/captures/originals';
import type { CaptureWriter } from '../trace/captures/writer';
import { type Flows, Follower, onCommonClock, type Quality } from './flows';
import { areOfOneSet, predecessorsIn } from './horizon';
import { skewsOf } from './skew';

type Predecessors = ReadonlyMap<string, Predecessor>;

interface Followed {
  readonly flows: Flows;
  readonly writer: CaptureWriter | undefined;
  readonly read: CaptureSummary[];
}

/**
 * They are read again, with a new writer, if their clocks disagree, if they give a key only after a message that needs it,
 * or if they hold subscribers' traffic and files that follow each other are of several capture points.
 */
export function followCaptures(
  files: readonly CaptureFile[],
  newWriter: () => CaptureWriter | undefined = () => undefined,
  onProgress?: (bytesRead: number) => void,
  keys = new Keyring(),
): Followed {
  const follow = (skews: Quality['skews'], predecessors: Predecessors): Followed => {
    const writer = newWriter();
    const follower = new Follower(writer, keys);
    const placed = files.map((file) => ({
      ...withOriginal(file),
      skew: skews.get(file.name),
      follows: predecessors.get(file.name),
    }));
    const read = readCaptures(givingKeys(placed, keys), (packet) => follower.push(packet), onProgress);
    return { flows: follower.finish(read, skews), writer, read };
  };
  const first = follow(new Map(), asOneSeries(files));
  const skews = skewsOf(first.flows);
  const counted = first.read.filter(({ carried }) => carried.bookmarks);
  const predecessors = predecessorsIn(counted.map((each) => onCommonClock(each, skews.get(each.name) ?? 0)));
  const isCountedRight = first.flows.traffic.paths.length === 0 || wasCountedBy(predecessors, counted);
  return skews.size === 0 && !keys.isLate && isCountedRight ? first : follow(skews, predecessors);
}

/** Until they are read, only their starts are known. */
function asOneSeries(files: readonly CaptureFile[]): Predecessors {
  const inOrder = files
    .map((file) => ({ ...peek(file), name: file.name }))
    .filter(({ frames }) => frames > 0)
    .sort((a, b) => a.start - b.start);
  return new Map(
    inOrder.slice(1).map(({ name }, at) => {
      const before = inOrder[at]?.name ?? '';
      return [name, { name: before, isGuess: !areOfOneSet(name, before) }];
    }),
  );
}

function wasCountedBy(predecessors: Predecessors, read: readonly CaptureSummary[]): boolean {
  const series = new Map(read.map(({ name, countedIn }) => [name, countedIn ?? name]));
  return read.every(({ name, countedIn }) => countedIn === series.get(predecessors.get(name)?.name ?? ''));
}
