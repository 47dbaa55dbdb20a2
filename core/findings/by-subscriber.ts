import { NOBODY, type Sighting } from './sighting';

const NONE: readonly Sighting[] = [];

/** The sightings of some subscribers, each in the order given. The others, who may be millions, cost nothing. */
export class BySubscriber {
  private readonly own = new Map<number, Sighting[]>();

  /** `wanted` name the subscribers to keep. `NOBODY` is never one. */
  constructor(sightings: readonly Sighting[], wanted: readonly Sighting[] = sightings) {
    for (const { subscriber } of wanted)
      if (subscriber !== NOBODY && !this.own.has(subscriber)) this.own.set(subscriber, []);
    for (const sighting of sightings) this.own.get(sighting.subscriber)?.push(sighting);
  }

  of(subscriber: number): readonly Sighting[] {
    return this.own.get(subscriber) ?? NONE;
  }

  all(): Iterable<readonly Sighting[]> {
    return this.own.values();
  }
}
