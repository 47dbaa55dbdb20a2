// A thousand phones may each ask for another DNN, and a program may never word an error the same way twice.
import { causeLabel } from '../protocols/causes';
import { countOf } from './excuses/surroundings';
import type { Observation } from './observation';
import type { Sighting } from './sighting';

/** Of one sort of observation, this many variants stay apart. */
const MOST_VARIANTS = 24;

/** The `wording` of the lines that a log words in too many ways for them to be told apart. */
export const ASSORTED = 'assorted';

export interface Variant {
  readonly what: Observation;
  readonly sightings: readonly Sighting[];
  /** How many rare observations it stands for. Where its wording is `ASSORTED`, there may be many more. */
  readonly variants?: number;
}

function sortOf({ source, signal, reporter, about, procedure, cause }: Observation): string {
  return `${source} ${signal} ${reporter} ${about} ${procedure} ${cause && causeLabel(cause)}`;
}

/** The sightings by observation, with the rarest of each sort taken as one. No sighting is lost, so no count or time changes. */
export function byVariant(sightings: readonly Sighting[]): Variant[] {
  const all = [...Map.groupBy(sightings, ({ what }) => what)].map(([what, own]) => ({
    what,
    sightings: own,
    count: countOf(own),
  }));
  return [...Map.groupBy(all, ({ what }) => sortOf(what)).values()].flatMap((sort): Variant[] => {
    const assorted = sort.filter(({ what }) => what.wording === ASSORTED);
    if (sort.length <= MOST_VARIANTS && assorted.length === 0) return sort;
    const commonestFirst = sort.filter(({ what }) => what.wording !== ASSORTED).sort((a, b) => b.count - a.count);
    const rare = [...assorted, ...commonestFirst.splice(MOST_VARIANTS - 1)];
    const tail = {
      what: { ...sharedBy(rare.map(({ what }) => what)), ...(assorted.length > 0 && { wording: ASSORTED }) },
      sightings: rare.flatMap((each) => each.sightings),
      variants: rare.length,
    };
    return [...commonestFirst, tail];
  });
}

/** Without the optional fields in which they differ. Of a field that must be there, the first one's value stands. */
function sharedBy(observations: readonly Observation[]): Observation {
  const [first] = observations as [Observation];
  const varies = (field: keyof Observation): boolean =>
    observations.some((each) => JSON.stringify(each[field]) !== JSON.stringify(first[field]));
  const dropped = (['dnn', 'slice', 'address', 'port', 'wording'] as const).filter(varies);
  return { ...first, ...Object.fromEntries(dropped.map((field) => [field, undefined])) };
}
