import type { MouseEvent } from 'react';

/** For a button that turns into its own confirmation: a double click must not both ask and answer. */
export function unlessDoubled(act: () => unknown): (event: MouseEvent) => void {
  return ({ detail }) => void (detail < 2 && act());
}
