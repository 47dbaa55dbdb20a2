// A gateway for non-3GPP access has an N2 association of its own (TS 23.501, clause 4.2.8). free5GC's are often started
// with the core and never set up, and phones on a gNB do not need them.
import { EPISODE_GAP_SECONDS } from '../../logs/clock';
import { GATEWAYS } from '../../logs/formats/free5gc';
import type { Sighting } from '../sighting';
import { endOf, overlap, type Span, stretchesOf } from '../spans';
import type { Rule, Surroundings } from './surroundings';

const missesAmf = ({ what }: Sighting): boolean => what.about === 'amf' && GATEWAYS.includes(what.reporter ?? '');

/** The stretches of a gateway's misses that began before the AMF last served a phone. */
function idleTimes(around: Surroundings, gateway: string | null): Span[] {
  const misses = (['error', 'refused', 'undelivered', 'unanswered'] as const).flatMap((signal) =>
    around.of(signal).filter((each) => missesAmf(each) && each.what.reporter === gateway),
  );
  const served = endOf(around.of('completed').filter(({ what }) => what.procedure !== 'ng_setup'));
  return stretchesOf(misses, EPISODE_GAP_SECONDS).filter(({ start }) => start < served);
}

/** A gateway that had the AMF was set up right. If it has not got it back, that is a loss. */
function hasLostAmf(miss: Sighting, around: Surroundings): boolean {
  const setUps = around.of('alive').filter(({ what }) => what.about === 'amf' && what.reporter === miss.what.reporter);
  return setUps.length > 0 && endOf(setUps) < miss.end;
}

export const idleGateway: Rule = (sighting, around) =>
  missesAmf(sighting) &&
  !hasLostAmf(sighting, around) &&
  around.once(idleTimes, sighting.what.reporter).some((idle) => overlap(idle, sighting)) &&
  'the AMF serves phones meanwhile, and only non-3GPP access needs this gateway';
