// Which findings are about which instance of an NF.
import { isIP } from 'node:net';
import type { Observation } from '../findings/observation';
import { NGAP_PORT } from '../protocols/ngap/n2-reader';
import { PFCP_PORT } from '../protocols/pfcp/n4-reader';
import { unique } from '../wording';

/** A log gives only the port. */
export function planeOf({ about, reporter, port, plane }: Observation): string {
  if (plane) return plane;
  if (about === 'upf' || port === PFCP_PORT) return 'n4';
  return port === NGAP_PORT || reporter === 'gnb' ? 'n2' : 'sbi';
}

/** One instance can have an address on each plane and of each IP version, and a name besides. */
function interfaceOf(observation: Observation): string | undefined {
  const version = isIP(observation.address ?? '');
  return version ? `${planeOf(observation)} IPv${version}` : undefined;
}

/** The addresses that must be different instances of the one NF that the observations are about. None if one will do. */
export function distinctAddresses(observations: readonly Observation[]): string[] {
  const byInterface = Map.groupBy(observations.filter(interfaceOf), interfaceOf);
  const addresses = [...byInterface.values()].map((own) => unique(own.flatMap(({ address }) => address ?? [])));
  return addresses.find((each) => each.length > 1) ?? [];
}
