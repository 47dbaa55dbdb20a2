import { Names } from './names';
import type { Observation } from './observation';
import { Observations, type Proof, type Sighting } from './sighting';

export interface Occasion {
  readonly subscriber?: string;
  readonly start: number;
  readonly end?: number;
  readonly time?: number;
  readonly count?: number;
}

/** Makes the sightings of one trace, so that they share their observations and their subscribers' numbers. */
export class Sighter {
  readonly names = new Names();
  readonly observations = new Observations();

  sight(
    what: Observation,
    { subscriber, start, end = start, time = start, count = 1 }: Occasion,
    proof: () => Proof,
  ): Sighting {
    return {
      what: this.observations.of(what),
      subscriber: this.names.numberOf(subscriber),
      start,
      end,
      time,
      count,
      proof,
    };
  }
}
