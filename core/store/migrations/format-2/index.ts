import type { Step } from '../step';
import { markDrops } from './mark-drops';
import { nameRunners } from './name-runners';

/** In order: each step finds what the ones before it left. */
export const FORMAT_2: readonly Step[] = [
  // An event says whether it came from a drop.
  markDrops,
  // A process is known by a lock that it holds.
  nameRunners,
];
