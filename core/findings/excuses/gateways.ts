// A gateway for non-3GPP access has an N2 association of its own (TS 23.501, clause 4.2.8). free5GC's are often started
// with the core and never set up, and phones on a gNB do not need them.
import { GATEWAYS } from '../../logs/formats/free5gc';
import type { Sighting } from '../sighting';
import { endOf, startOf } from '../spans';
import type { Rule, Surroundings } from './surroundings';

const missesAmf = ({ what }: Sighting): boolean => what.about === 'amf' && GATEWAYS.includes(what.reporter ?? '');

/** The gateways that began to miss the AMF before it last served a phone. */
function idleGateways(around: Surroundings): Set<string | null> {
  const misses = (['error', 'refused', 'undelivered', 'unanswered'] as const).flatMap((signal) =>
    around.of(signal).filter(missesAmf),
  );
  const served = endOf(around.of('completed').filter(({ what }) => what.procedure !== 'ng_setup'));
  const byGateway = Map.groupBy(misses, ({ what }) => what.reporter);
  return new Set([...byGateway].flatMap(([gateway, own]) => (startOf(own) < served ? [gateway] : [])));
}

export const idleGateway: Rule = (sighting, around) =>
  missesAmf(sighting) &&
  around.once(idleGateways, undefined).has(sighting.what.reporter) &&
  'the AMF serves phones meanwhile, and only non-3GPP access needs this gateway';
