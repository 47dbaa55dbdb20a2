// A gNB that comes back each time raises nothing, but its phones lose their service each time.
import { describeCitation } from './citation';
import { is } from './observation';
import type { Sighting } from './sighting';

/** Once or twice may be maintenance. */
const FLAPPING = 3;

/** One or more ends of a gNB's association. */
export interface Departure {
  readonly address: string;
  readonly count: number;
  readonly place: string;
}

/** The logs and the packets may tell of the same ones, so they are counted apart. */
export function describeFlapping(captured: readonly Sighting[], logged: readonly Departure[]): string | undefined {
  const onWire = captured
    .filter(({ what }) => is(what, 'association-ended') && what.about === 'gnb')
    .flatMap(departureIn);
  const [worst] = [onWire, logged]
    .flatMap((all) => [...Map.groupBy(all, ({ address }) => address).values()])
    .map((own) => ({ ...(own[0] as Departure), count: own.reduce((sum, { count }) => sum + count, 0) }))
    .sort((a, b) => b.count - a.count);
  if (!worst || worst.count < FLAPPING) return undefined;
  return `The gNB ${worst.address} has left the AMF ${worst.count} times (first in ${worst.place}). Read its log, and check the path between them.`;
}

function departureIn(sighting: Sighting): Departure[] {
  const [{ address }, [first]] = [sighting.what, sighting.proof().citations];
  return address && first && 'frame' in first
    ? [{ address, count: sighting.count, place: describeCitation(first) }]
    : [];
}
