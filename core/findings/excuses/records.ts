// A subscriber whom the UDR once missed, and has found since.
import { NOBODY, type Sighting } from '../sighting';
import { overlap } from '../spans';
import { mayGoOnIn, type Rule, type Surroundings } from './surroundings';

const findsAfter = (miss: Sighting, around: Surroundings): Sighting[] =>
  around.own(miss, 'alive').filter(({ what, end }) => what.about === 'udr' && end > miss.end);

const wasFoundAfter = (miss: Sighting, around: Surroundings): boolean =>
  findsAfter(miss, around).some(({ what, log }) => miss.what.reporter !== what.reporter || mayGoOnIn(miss.log, log));

/** Two UDRs' databases may differ. Then a subscriber gets on only when the call happens to reach the right one. */
export const isOnlyFoundElsewhere = (miss: Sighting, around: Surroundings): boolean =>
  miss.what.signal === 'subscriber-unknown' && findsAfter(miss, around).length > 0 && !wasFoundAfter(miss, around);

/** free5GC's UDR tells of a miss in two lines, and names the subscriber only in one. */
function namedMissesOf(miss: Sighting, around: Surroundings): Sighting[] {
  if (miss.subscriber !== NOBODY) return [miss];
  return around
    .of('subscriber-unknown')
    .filter((each) => each.subscriber !== NOBODY && each.log === miss.log && overlap(each, miss));
}

export const foundSince: Rule = (sighting, around) => {
  if (sighting.what.signal !== 'subscriber-unknown' || around.cost(sighting)) return false;
  const misses = namedMissesOf(sighting, around);
  const isLastNamed = misses.some((miss) => overlap(miss, { start: sighting.end, end: sighting.end }));
  return isLastNamed && misses.every((miss) => wasFoundAfter(miss, around)) && 'the UDR found the record afterwards';
};
