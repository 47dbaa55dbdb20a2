import { NOBODY, type Sighting } from './sighting';

/** The sightings of some subscribers, each in the order given. There may be millions, so none has a list of its own. */
export class BySubscriber {
  /** Sorted by subscriber. */
  private readonly sorted: Sighting[];
  /** Where each subscriber's begin in `sorted`, and after those where the last one's end. */
  private readonly starts: Uint32Array;

  /** `wanted` name the subscribers to keep. `NOBODY` is never one. */
  constructor(sightings: readonly Sighting[], wanted: readonly Sighting[] = sightings) {
    const size = wanted.reduce((most, { subscriber }) => Math.max(most, subscriber), NOBODY) + 1;
    const isWanted = new Uint8Array(size);
    for (const { subscriber } of wanted) if (subscriber !== NOBODY) isWanted[subscriber] = 1;
    const kept = sightings.filter(
      ({ subscriber }) => subscriber !== NOBODY && subscriber < size && isWanted[subscriber],
    );

    const starts = new Uint32Array(size + 1);
    for (const { subscriber } of kept) starts[subscriber] = (starts[subscriber] as number) + 1;
    for (let at = 1; at <= size; at++) starts[at] = (starts[at] as number) + (starts[at - 1] as number);
    // Each subscriber's are filled in from their end, which leaves `starts` at their beginning.
    this.sorted = kept.slice();
    for (const sighting of kept.reverse()) {
      starts[sighting.subscriber] = (starts[sighting.subscriber] as number) - 1;
      this.sorted[starts[sighting.subscriber] as number] = sighting;
    }
    this.starts = starts;
  }

  of(subscriber: number): readonly Sighting[] {
    const { starts } = this;
    const isKept = subscriber !== NOBODY && subscriber < starts.length - 1;
    return isKept ? this.sorted.slice(starts[subscriber], starts[subscriber + 1]) : [];
  }

  *all(): Iterable<readonly Sighting[]> {
    for (let subscriber = 0; subscriber < this.starts.length - 1; subscriber++)
      if (this.starts[subscriber] !== this.starts[subscriber + 1]) yield this.of(subscriber);
  }
}
