// Which findings are about which instance of an NF.
import { isIP } from 'node:net';
import type { Observation } from '../findings/observation';
import { NGAP_PORT } from '../protocols/ngap/n2-reader';
import { PFCP_PORT } from '../protocols/pfcp/n4-reader';
import { unique } from '../wording';

/** One instance can have an address on each plane and of each IP version, and a name besides. */
function interfaceOf({ about, address = '', port, plane }: Observation): string | undefined {
  if (!isIP(address)) return undefined;
  const byPort = (about === 'upf' || port === PFCP_PORT ? 'n4' : undefined) ?? (port === NGAP_PORT ? 'n2' : 'sbi');
  return `${plane ?? byPort} IPv${isIP(address)}`;
}

/** The addresses that must be different instances of the one NF that the observations are about. None if one will do. */
export function distinctAddresses(observations: readonly Observation[]): string[] {
  const byInterface = Map.groupBy(observations.filter(interfaceOf), interfaceOf);
  const addresses = [...byInterface.values()].map((own) => unique(own.flatMap(({ address }) => address ?? [])));
  return addresses.find((each) => each.length > 1) ?? [];
}
