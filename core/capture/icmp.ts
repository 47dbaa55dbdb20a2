// Destination Unreachable, in RFC 792 and RFC 4443 section 3.1.
import { type Endpoint, formatAddress } from './address';
import { u8, u16 } from './bytes';
import { Datagram, PROTOCOL } from './ip';

const HEADER = 8;
const V4 = { unreachable: 3, reasons: ['network', 'host', 'protocol', 'port'], fragmentationNeeded: 4 } as const;
const V6 = { unreachable: 1, reasons: ['network', 'prohibited', 'network', 'host', 'port'] } as const;

export interface Unreachable {
  /** `port` and `protocol` mean that the host is up and nothing listens; the rest are the network's doing. */
  readonly reason: 'network' | 'host' | 'protocol' | 'port' | 'prohibited';
  /** The packet that could not be delivered. */
  readonly quoted: Datagram;
  readonly source: Endpoint;
  readonly destination: Endpoint;
}

export function readUnreachable({ protocol, bytes, start, end }: Datagram): Unreachable | undefined {
  if (end - start < HEADER) return undefined;
  const version = protocol === PROTOCOL.icmp ? V4 : V6;
  const code = u8(bytes, start + 1);
  if (u8(bytes, start) !== version.unreachable || (version === V4 && code === V4.fragmentationNeeded)) return undefined;
  const quoted = new Datagram();
  if (!quoted.read(bytes, start + HEADER, end, 0) || quoted.fragmentOffset > 0 || quoted.end - quoted.start < 4) {
    return undefined;
  }
  return {
    reason: version.reasons[code] ?? 'prohibited',
    quoted,
    source: { address: formatAddress(bytes, quoted.sourceAt, quoted.addressSize), port: u16(bytes, quoted.start) },
    destination: {
      address: formatAddress(bytes, quoted.destinationAt, quoted.addressSize),
      port: u16(bytes, quoted.start + 2),
    },
  };
}
