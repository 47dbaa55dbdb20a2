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

/** Counts packets by what they look like, so that a capture without 5G signalling can be told what it holds instead. */
export class Census {
  private readonly protocols = new Float64Array(256);
  private readonly ports: Readonly<Record<number, Uint32Array>> = {
    [PROTOCOL.tcp]: new Uint32Array(65_536),
    [PROTOCOL.udp]: new Uint32Array(65_536),
    [PROTOCOL.sctp]: new Uint32Array(65_536),
  };
  private readonly others = new Map<string, number>();

  count(protocol: number, sourcePort: number, destinationPort: number): void {
    (this.protocols[protocol] as number)++;
    const ports = this.ports[protocol];
    if (!ports) return;
    (ports[sourcePort] as number)++;
    if (destinationPort !== sourcePort) (ports[destinationPort] as number)++;
  }

  countOther(name: string): void {
    this.others.set(name, (this.others.get(name) ?? 0) + 1);
  }

  /** Packets by name, the commonest first. */
  totals(): [name: string, packets: number][] {
    const totals = new Map(this.others);
    const add = (name: string, packets: number): void => {
      if (packets > 0) totals.set(name, (totals.get(name) ?? 0) + packets);
    };
    for (const [protocol, packets] of this.protocols.entries()) {
      let unnamed = packets;
      for (const [port, name] of Object.entries(SERVICES[protocol] ?? {})) {
        const named = Math.min(unnamed, this.ports[protocol]?.[Number(port)] ?? 0);
        add(name, named);
        unnamed -= named;
      }
      const transport = TRANSPORTS[protocol] ?? `IP protocol ${protocol}`;
      add(unnamed < packets ? `other ${transport}` : transport, unnamed);
    }
    return [...totals].sort((a, b) => b[1] - a[1]);
  }
}
