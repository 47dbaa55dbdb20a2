import { formatEndpoint } from '../capture/address';
import { Budget } from '../capture/budget';
import { type CaptureFile, type CaptureSummary, readCaptures } from '../capture/capture-set';
import type { ExportedPdu } from '../capture/exported-pdu';
import type { Unreachable } from '../capture/icmp';
import { PROTOCOL } from '../capture/ip';
import { Network } from '../capture/network';
import { type Origin, originOf, type Packet } from '../capture/packet';
import { TcpConnection } from '../capture/tcp';
import { TcpStream } from '../capture/tcp-stream';
import { HttpConnection } from './http/connection';
import { Losses } from './losses';
import type { MessageListener, Plane } from './messages';
import { N2Reader } from './ngap/n2-reader';
import { N4Reader, PFCP_PORT } from './pfcp/n4-reader';
import { looksLikePfcp } from './pfcp/pfcp';
import { SbiRecogniser } from './sbi/recognise';

const PLANE_BY_TRANSPORT: Readonly<Record<number, Plane>> = {
  [PROTOCOL.sctp]: 'n2',
  [PROTOCOL.udp]: 'n4',
  [PROTOCOL.tcp]: 'sbi',
};
const NGAP_PROTOCOL = 60;

export interface DecodeOptions {
  readonly keepAllHeaders?: boolean;
  readonly onProgress?: (bytesRead: number) => void;
}

export interface DecodeResult {
  readonly captures: readonly CaptureSummary[];
  readonly losses: Losses;
  /** Packets by protocol, the commonest first. */
  readonly traffic: readonly [name: string, packets: number][];
}

/** Streams the N2, N4 and SBI messages of the captures to `listener`. Nothing is assumed about ports or addresses. */
export function decodeCaptures(
  files: readonly CaptureFile[],
  listener: MessageListener,
  options: DecodeOptions = {},
): DecodeResult {
  const decoder = new Decoder(listener, options.keepAllHeaders ?? false);
  const captures = readCaptures(files, (packet) => decoder.network.packet(packet), options.onProgress);
  decoder.finish();
  return { captures, losses: decoder.losses, traffic: decoder.network.census.totals() };
}

class Decoder {
  readonly losses = new Losses();
  readonly network: Network;
  private readonly budget = new Budget();
  private readonly n2: N2Reader;
  private readonly n4: N4Reader;
  private readonly sbi: SbiRecogniser;
  /** Exported PDUs have ports but no transport, so each pair of endpoints stands in for a connection. */
  private readonly exported = new Map<string, { readonly id: number; tcp?: TcpConnection }>();

  constructor(
    private readonly listener: MessageListener,
    private readonly keepAllHeaders: boolean,
  ) {
    this.n2 = new N2Reader(listener, this.losses);
    this.n4 = new N4Reader(listener, this.losses);
    this.sbi = new SbiRecogniser(listener);
    this.network = new Network(this.budget, {
      tcp: {
        carriesData: (connection) => this.readHttp(connection),
        connectFailed: (client, server, attempt, refusal) =>
          listener.connectFailed({ plane: 'sbi', client, server, attempt, refusal }),
      },
      sctp: {
        message: (...message) => this.n2.message(...message),
        connectFailed: (client, server, attempt, refusal) =>
          listener.connectFailed({ plane: 'n2', client, server, attempt, refusal }),
        ended: (flow, origin) => this.n2.ended(flow, origin),
        malformed: (origin) => this.losses.malformed('SCTP', origin),
      },
      wantsUdp: (bytes, start, end, missing, ports) =>
        ports.includes(PFCP_PORT) || looksLikePfcp(bytes, start, end, missing),
      udp: (...datagram) => this.n4.datagram(...datagram),
      unreachable: (report, origin) => this.unreachable(report, origin),
      bare: (pdu, packet) => this.bare(pdu, packet),
    });
  }

  finish(): void {
    this.network.finish();
    for (const { tcp } of this.exported.values()) tcp?.onEnd?.({ kind: 'unfinished' });
    this.sbi.finish();
  }

  private readHttp(connection: TcpConnection): void {
    const { budget, losses, keepAllHeaders } = this;
    const http = new HttpConnection(connection, this.sbi.listenerFor(connection), { budget, losses, keepAllHeaders });
    connection.onEnd = (ending) => http.end(ending);
  }

  private unreachable({ reason, quoted, source, destination }: Unreachable, origin: Origin): void {
    const plane = PLANE_BY_TRANSPORT[quoted.protocol];
    const at = originOf(origin);
    if (plane)
      this.listener.connectFailed({ plane, client: source, server: destination, attempt: at, refusal: at, reason });
  }

  private bare({ protocol, source, destination, start }: ExportedPdu, packet: Packet): boolean {
    const { bytes, end } = packet;
    if (protocol === 'pfcp') {
      this.n4.datagram(source, destination, bytes, start, end, packet);
      return true;
    }
    const key = [formatEndpoint(source), formatEndpoint(destination)].sort().join(' ');
    const link = this.exported.get(key) ?? { id: -1 - this.exported.size };
    this.exported.set(key, link);
    if (protocol === 'ngap' || protocol === '') {
      const flow = { association: link, source, destination };
      return this.n2.message(
        flow,
        protocol === 'ngap' ? NGAP_PROTOCOL : 0,
        bytes,
        start,
        end,
        packet.snapped === 0,
        packet,
      );
    }
    if (!protocol.startsWith('http')) return false;
    if (!link.tcp) {
      link.tcp = new TcpConnection(
        new TcpStream(source, this.budget),
        new TcpStream(destination, this.budget),
        originOf(packet),
        0,
        0,
      );
      this.readHttp(link.tcp);
    }
    const { forward, backward } = link.tcp;
    const stream = formatEndpoint(forward.sender) === formatEndpoint(source) ? forward : backward;
    stream.packets++;
    if (start < end) stream.segment(stream.next, bytes, start, end, packet.snapped, packet);
    return true;
  }
}
