// Wireshark's "Export PDUs" link type: tags that stand in for the lower layers, then one message.
import { type Endpoint, formatAddress } from './address';
import { u16, u32 } from './bytes';
import type { Packet } from './packet';

const TAG = {
  end: 0,
  protocol: 12,
  heuristicProtocol: 13,
  sourceV4: 20,
  destinationV4: 21,
  sourceV6: 22,
  destinationV6: 23,
  sourcePort: 25,
  destinationPort: 26,
} as const;

export interface ExportedPdu {
  /** The name of Wireshark's dissector: `ngap`, `pfcp`, `http2`, `ip`. */
  readonly protocol: string;
  readonly source: Endpoint;
  readonly destination: Endpoint;
  readonly start: number;
}

export function readExportedPdu({ bytes, start, end }: Packet): ExportedPdu | undefined {
  let protocol = '';
  const source = { address: '', port: 0 };
  const destination = { address: '', port: 0 };
  for (let at = start; at + 4 <= end; ) {
    const tag = u16(bytes, at);
    const size = u16(bytes, at + 2);
    const value = at + 4;
    at = value + size;
    if (at > end) break;
    if (tag === TAG.end) return { protocol, source, destination, start: at };
    if (tag === TAG.protocol || tag === TAG.heuristicProtocol) {
      protocol = bytes.toString('latin1', value, at).replaceAll('\0', '');
    } else if (size === 4 || size === 16) {
      if (tag === TAG.sourceV4 || tag === TAG.sourceV6) source.address = formatAddress(bytes, value, size);
      if (tag === TAG.destinationV4 || tag === TAG.destinationV6)
        destination.address = formatAddress(bytes, value, size);
      if (tag === TAG.sourcePort) source.port = u32(bytes, value);
      if (tag === TAG.destinationPort) destination.port = u32(bytes, value);
    }
  }
  return undefined;
}
