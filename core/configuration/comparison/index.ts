import type { Site } from '../site';
import { addresses } from './addresses';
import { areas } from './areas';
import { loopback } from './loopback';
import type { Comparison, Mismatch } from './mismatch';
import { pools } from './pools';
import { refusals } from './refusals';
import { requests } from './requests';
import { security } from './security';
import { shared } from './shared';
import { sharedSockets } from './sockets';
import { startUp } from './start';
import { unloaded } from './unloaded';

/** In the order in which a network meets them as it starts. */
const COMPARISONS: readonly Comparison[] = [
  startUp,
  sharedSockets,
  addresses,
  areas,
  refusals,
  security,
  requests,
  loopback,
  pools,
  shared,
];

export function compare(site: Site): Mismatch[] {
  const inFiles = COMPARISONS.flatMap((comparison) => comparison(site));
  // Loading a file is no cure while that file is itself at odds with the rest.
  const isSound = ({ ends }: Mismatch): boolean =>
    !inFiles.some(
      ({ certain, ways: [{ end }] }) => certain && ends.some(({ node }) => node && node.file === end.node?.file),
    );
  return [...inFiles, ...unloaded(site).filter(isSound)];
}
