import type { Step } from '../step';
import { listChanges } from './list-changes';
import { markDrops } from './mark-drops';
import { nameRunners } from './name-runners';

/** In order: each step finds what the ones before it left. */
export const FORMAT_2: readonly Step[] = [
  // An event says whether it came from a drop.
  markDrops,
  // A process is known by a lock that it holds.
  nameRunners,
  // An episode lists each change, and whether it was rolled back.
  listChanges,
];
