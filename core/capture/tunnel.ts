// The encapsulations that carry a core's signalling between hosts: overlay networks and mirror ports.
import { u16 } from './bytes';
import { type Datagram, PROTOCOL } from './ip';
import { ipInEthernet, NOT_IP } from './link';

/** IANA's port, and the older one that Linux and Flannel still default to. */
const VXLAN_PORTS = [4789, 8472] as const;
const GENEVE_PORT = 6081;
const UDP_HEADER = 8;
const GRE = { checksum: 0x8000, key: 0x2000, sequence: 0x1000 } as const;
const GRE_TYPE = { ipv4: 0x0800, ipv6: 0x86dd, ethernet: 0x6558, erspan2: 0x88be, erspan3: 0x22eb } as const;

/** Where the IP packet inside a tunnel's datagram starts, or NOT_IP. GTP-U is the user plane, and is only counted. */
export function tunnelledIpOffset({ protocol, bytes, start, end }: Datagram): number {
  if (protocol === PROTOCOL.ipv4 || protocol === PROTOCOL.ipv6) return start;
  if (end - start < 2 * UDP_HEADER) return NOT_IP;
  if (protocol === PROTOCOL.gre) return ipInGre(bytes, start, end);
  if (protocol !== PROTOCOL.udp) return NOT_IP;
  const port = u16(bytes, start + 2);
  const inner = start + UDP_HEADER + 8;
  if (port === VXLAN_PORTS[0] || port === VXLAN_PORTS[1]) return ipInEthernet(bytes, inner, end);
  if (port === GENEVE_PORT) return ipInEthernet(bytes, inner + ((u16(bytes, start + UDP_HEADER) >> 8) & 0x3f) * 4, end);
  return NOT_IP;
}

/** RFC 2784 and RFC 2890; ERSPAN as in draft-foschiano-erspan. */
function ipInGre(bytes: Buffer, start: number, end: number): number {
  const flags = u16(bytes, start);
  const payload =
    start + 4 + (flags & GRE.checksum ? 4 : 0) + (flags & GRE.key ? 4 : 0) + (flags & GRE.sequence ? 4 : 0);
  switch (u16(bytes, start + 2)) {
    case GRE_TYPE.ipv4:
    case GRE_TYPE.ipv6:
      return payload;
    case GRE_TYPE.ethernet:
      return ipInEthernet(bytes, payload, end);
    case GRE_TYPE.erspan2:
      return ipInEthernet(bytes, payload + (flags & GRE.sequence ? 8 : 0), end);
    case GRE_TYPE.erspan3:
      return payload + 12 > end ? NOT_IP : ipInEthernet(bytes, payload + 12 + (u16(bytes, payload + 10) & 1) * 8, end);
    default:
      return NOT_IP;
  }
}
