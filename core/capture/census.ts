import { PROTOCOL } from './ip';

const SERVICES: Readonly<Record<number, Readonly<Record<number, string>>>> = {
  [PROTOCOL.tcp]: {
    22: 'SSH',
    53: 'DNS',
    80: 'HTTP',
    179: 'BGP',
    443: 'TLS',
    3306: 'MySQL',
    3868: 'Diameter',
    5060: 'SIP',
    27017: 'MongoDB',
  },
  [PROTOCOL.udp]: {
    53: 'DNS',
    67: 'DHCP',
    123: 'NTP',
    161: 'SNMP',
    443: 'QUIC',
    500: 'IKE',
    2123: 'GTP-C',
    2152: 'GTP-U',
    4500: 'IPsec',
    5060: 'SIP',
    5353: 'mDNS',
  },
  [PROTOCOL.sctp]: { 3868: 'Diameter', 36412: 'S1AP', 36422: 'X2AP', 38422: 'XnAP', 38462: 'E1AP', 38472: 'F1AP' },
};
const TRANSPORTS: Readonly<Record<number, string>> = {
  1: 'ICMP',
  2: 'IGMP',
  6: 'TCP',
  17: 'UDP',
  50: 'IPsec',
  58: 'ICMPv6',
  89: 'OSPF',
  132: 'SCTP',
};

export const NON_IP = 'ARP and other non-IP';

const PORTS = 65_536;
const NAMES = [...new Set(Object.values(SERVICES).flatMap((services) => Object.values(services)))];
/** For each transport with services: by port, 1 more than the service's place in `NAMES`. */
const SERVICE_AT: (Uint8Array | undefined)[] = Array.from({ length: 256 }, (_, protocol) => {
  if (!SERVICES[protocol]) return undefined;
  const places = new Uint8Array(PORTS);
  for (const [port, name] of Object.entries(SERVICES[protocol])) places[Number(port)] = NAMES.indexOf(name) + 1;
  return places;
});

/** Counts packets by what they look like, so that a capture without 5G signalling can be told what it holds instead. */
export class Census {
  /** By IP protocol, those that are no known service's. */
  private readonly transports = new Float64Array(256);
  private readonly services = new Float64Array(NAMES.length);
  private readonly hasServices = new Uint8Array(256);
  private readonly others = new Map<string, number>();

  count(protocol: number, sourcePort: number, destinationPort: number): void {
    const places = SERVICE_AT[protocol];
    const service = places ? places[destinationPort] || places[sourcePort] : 0;
    if (service) {
      (this.services[service - 1] as number)++;
      this.hasServices[protocol] = 1;
    } else (this.transports[protocol] as number)++;
  }

  countOther(name: string): void {
    this.others.set(name, (this.others.get(name) ?? 0) + 1);
  }

  totals(): [name: string, packets: number][] {
    const totals = [...this.others];
    for (const [at, packets] of this.services.entries()) if (packets > 0) totals.push([NAMES[at] as string, packets]);
    for (const [protocol, packets] of this.transports.entries()) {
      const transport = TRANSPORTS[protocol] ?? `IP protocol ${protocol}`;
      if (packets > 0) totals.push([this.hasServices[protocol] ? `other ${transport}` : transport, packets]);
    }
    return totals;
  }
}

/** The packets of several files by name, the commonest first. */
export function trafficOf(files: readonly { traffic: readonly (readonly [string, number])[] }[]): [string, number][] {
  const totals = new Map<string, number>();
  for (const [name, packets] of files.flatMap(({ traffic }) => traffic))
    totals.set(name, (totals.get(name) ?? 0) + packets);
  return [...totals].sort((a, b) => b[1] - a[1]);
}
