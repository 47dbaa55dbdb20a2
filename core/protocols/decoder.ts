import { formatEndpoint } from '../capture/address';
import { Budget } from '../capture/budget';
import { type CaptureFile, type CaptureSummary, readCaptures } from '../capture/capture-set';
import type { ExportedPdu } from '../capture/exported-pdu';
import type { Unreachable } from '../capture/icmp';
import { PROTOCOL } from '../capture/ip';
import { Network } from '../capture/network';
import { type Nature, type Origin, originOf, type Packet } from '../capture/packet';
import { type OnConnectFailed, TcpConnection } from '../capture/tcp';
import { TcpStream } from '../capture/tcp-stream';
import { addKeyLog } from '../keys/key-files';
import { Keyring } from '../keys/keyring';
import { HttpConnection, type HttpOptions } from './http/connection';
import type { HeaderJournal } from './http/hpack';
import { Losses } from './losses';
import type { MessageListener, Plane } from './messages';
import type { N2Audit } from './ngap/n2-audit';
import { N2Reader } from './ngap/n2-reader';
import { N4Reader, PFCP_PORT } from './pfcp/n4-reader';
import { looksLikePfcp } from './pfcp/pfcp';
import { takingKeys } from './sbi/anchors';
import { SbiRecogniser } from './sbi/recognise';

const PLANE_BY_TRANSPORT: Readonly<Record<number, Plane>> = {
  [PROTOCOL.sctp]: 'n2',
  [PROTOCOL.udp]: 'n4',
  [PROTOCOL.tcp]: 'sbi',
};
const NGAP_PROTOCOL = 60;

export interface DecodeResult {
  readonly captures: readonly CaptureSummary[];
  readonly losses: Losses;
}

/** Streams the messages of some finished captures to `listener`. */
export function decodeCaptures(
  files: readonly CaptureFile[],
  listener: MessageListener,
  keys = new Keyring(),
): DecodeResult {
  const decoder = new Decoder(listener, keys);
  const captures = readCaptures(givingKeys(files, keys), (packet) => decoder.push(packet));
  decoder.flush();
  return { captures, losses: decoder.losses };
}

/** The same files, whose embedded secrets go into `keys` as they are read. */
export function givingKeys(files: readonly CaptureFile[], keys: Keyring): CaptureFile[] {
  return files.map((file) => ({ ...file, onKeyLog: (text) => addKeyLog(keys, text) }));
}

/** Finds the N2, N4 and SBI messages in packets, as they come. Nothing is assumed about ports or addresses. */
export class Decoder {
  readonly losses = new Losses();
  private readonly network: Network;
  private readonly budget = new Budget();
  private readonly n2: N2Reader;
  private readonly n4: N4Reader;
  private readonly sbi: SbiRecogniser;
  private readonly http: HttpOptions;
  /** Exported PDUs have ports but no transport, so each pair of endpoints stands in for a connection. */
  private readonly exported = new Map<string, { readonly id: number; tcp?: TcpConnection }>();

  constructor(
    private readonly listener: MessageListener,
    keys: Keyring,
    journal?: HeaderJournal,
  ) {
    const { budget, losses } = this;
    this.http = {
      budget,
      losses,
      journal,
      keys,
      certificates: new Map(),
      tell: (event) => listener.tls(event),
      isPhone: (address) => listener.isPhone?.(address) ?? false,
    };
    const [n2, n4] = [new N2Reader(listener, losses, keys), new N4Reader(listener, this.losses)];
    [this.n2, this.n4, this.sbi] = [n2, n4, new SbiRecogniser(takingKeys(keys, listener))];
    this.network = new Network(this.budget, {
      tcp: {
        readerOf: (connection) => this.readerOf(connection),
        connecting: (client, server, origin) => listener.connecting?.(client, server, origin),
        connectFailed: failuresTo(listener, 'sbi'),
      },
      sctp: {
        message: n2.message.bind(n2),
        connectFailed: failuresTo(listener, 'n2'),
        ended: (flow, origin) => n2.ended(flow, origin),
        malformed: (origin) => this.losses.malformed('SCTP', origin),
      },
      wantsUdp: (bytes, start, end, missing, from, to) =>
        from === PFCP_PORT || to === PFCP_PORT || looksLikePfcp(bytes, start, end, missing),
      udp: n4.datagram.bind(n4),
      wantsUnreachable: ({ quoted: { protocol }, destination }) =>
        protocol === PROTOCOL.udp ? n4.ports.has(destination.port) : protocol in PLANE_BY_TRANSPORT,
      unreachable: (report, origin) => this.unreachable(report, origin),
      bare: (pdu, packet) => this.bare(pdu, packet),
    });
  }

  push(packet: Packet): Readonly<Nature> {
    return this.network.packet(packet);
  }

  /** Hands on the messages that wait for packets which are not coming. More packets may follow. */
  flush(): void {
    this.network.tcp.flush();
    for (const { tcp } of this.exported.values()) tcp?.flush();
    this.sbi.flush();
  }

  /** Tells of the requests and connections that have no answer so far. It changes nothing, so answers may yet come. */
  tellUnanswered(listener: Pick<MessageListener, 'abort' | 'connectFailed' | 'tls'>): void {
    const exported = this.exported.values().flatMap(({ tcp }) => (tcp ? [tcp] : []));
    for (const { reader, wanted } of [...this.network.tcp.open(), ...exported]) {
      if (!(reader instanceof HttpConnection)) continue;
      const hello = reader.tls?.unanswered();
      if (hello) listener.tls(hello);
      if (!wanted) continue;
      for (const abort of reader.conversation.stillWaiting()) listener.abort(abort);
    }
    this.network.tcp.eachUnanswered(failuresTo(listener, 'sbi'));
    this.network.sctp.eachUnanswered(failuresTo(listener, 'n2'));
  }

  /** Packets that were captured twice, and are read once. */
  get copies(): number {
    return this.network.copies.count;
  }

  /** Whether SCTP's own numbers show that nothing of it went uncaptured across `time`. */
  runsThrough(time: number): boolean {
    return this.network.sctp.runsThrough(time);
  }

  auditN2(now: number): N2Audit {
    return this.n2.audit(this.network.sctp, now);
  }

  private readerOf(connection: TcpConnection): HttpConnection {
    return new HttpConnection(connection, this.sbi.listenerFor(connection), this.http);
  }

  private unreachable({ reason, quoted, source, destination }: Unreachable, origin: Origin): void {
    const [plane, at] = [PLANE_BY_TRANSPORT[quoted.protocol] as Plane, originOf(origin)];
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
      link.tcp.reader = this.readerOf(link.tcp);
    }
    const { forward, backward } = link.tcp;
    const stream = formatEndpoint(forward.sender) === formatEndpoint(source) ? forward : backward;
    stream.packets++;
    if (start < end) stream.segment(stream.next, bytes, start, end, packet.snapped, packet);
    return true;
  }
}

function failuresTo(listener: Pick<MessageListener, 'connectFailed'>, plane: Plane): OnConnectFailed {
  return (client, server, attempt, refusal) => listener.connectFailed({ plane, client, server, attempt, refusal });
}
