import { formatEndpoint } from '../../capture/address';
import { originOf } from '../../capture/packet';
import type { TcpConnection } from '../../capture/tcp';
import type { HttpAbort, HttpListener, HttpMessage, HttpRequest, HttpResponse } from '../http/exchange';
import { roleOfUserAgent, serviceOf } from './services';

/** Of a connection that never shows itself to be SBI, no more is kept than this. */
const MOST_HELD = 32;
const MOST_HELD_BODY_BYTES = 16 * 1024;
const MOST_UNDECIDED = 1024;

/**
 * Tells SBI from other HTTP. A server is an NF from its first 3GPP request on. Callbacks have free-form paths, and a
 * capture can begin with a response, so messages before that wait until the server is known.
 */
export class SbiRecogniser {
  private readonly servers = new Set<string>();
  private readonly ports = new Set<number>();
  private readonly undecided = new Set<Gate>();

  constructor(private readonly listener: HttpListener) {}

  listenerFor(connection: TcpConnection): HttpListener {
    return new Gate(connection, this, this.listener);
  }

  isSbi(message: HttpMessage): boolean {
    const { path, userAgent, targetApiRoot } = message.headers;
    const server = formatEndpoint(message.server);
    if (this.servers.has(server)) return true;
    const named = path !== undefined && (serviceOf(path) !== undefined || /\b(imsi|suci)-\d/.test(path));
    if (!named && targetApiRoot === undefined && roleOfUserAgent(userAgent) === undefined) return false;
    this.servers.add(server);
    this.ports.add(message.server.port);
    return true;
  }

  /** True if there is room to hold its messages. */
  wait(gate: Gate): boolean {
    return this.undecided.has(gate) || (this.undecided.size < MOST_UNDECIDED && Boolean(this.undecided.add(gate)));
  }

  decided(gate: Gate): void {
    this.undecided.delete(gate);
  }

  /** Decides on the connections that still wait, by all that is known now. */
  flush(): void {
    for (const gate of this.undecided) {
      const { first } = gate;
      // Port 80 is everybody's, so there only the server itself counts.
      if (first && (this.isSbi(first) || (first.server.port !== 80 && this.ports.has(first.server.port)))) gate.open();
    }
  }
}

class Gate implements HttpListener {
  first: HttpMessage | undefined;
  private held: (() => void)[] = [];

  constructor(
    private readonly connection: TcpConnection,
    private readonly recogniser: SbiRecogniser,
    private readonly listener: HttpListener,
  ) {}

  request(request: HttpRequest): void {
    if (this.passes(request)) this.listener.request(request);
    else this.hold(request, () => this.listener.request(request));
  }

  response(response: HttpResponse): void {
    if (this.passes(response)) this.listener.response(response);
    else this.hold(response, () => this.listener.response(response));
  }

  abort(abort: HttpAbort): void {
    if (this.connection.wanted) this.listener.abort(abort);
    else this.hold(undefined, () => this.listener.abort(abort));
  }

  open(): void {
    this.connection.wanted = true;
    this.connection.nature.isSignalling = true;
    this.recogniser.decided(this);
    for (const deliver of this.held.splice(0)) deliver();
  }

  private passes(message: HttpMessage): boolean {
    if (!this.connection.wanted && this.recogniser.isSbi(message)) this.open();
    return this.connection.wanted;
  }

  private hold(message: HttpMessage | undefined, deliver: () => void): void {
    if (this.held.length >= MOST_HELD || !this.recogniser.wait(this)) return;
    this.first ??= message;
    this.held.push(deliver);
    if (!message?.body) return;
    const { bytes, start, end, origin } = message.body;
    const copy = end - start > MOST_HELD_BODY_BYTES ? undefined : Buffer.from(bytes.subarray(start, end));
    Object.assign(message, { body: copy && { bytes: copy, start: 0, end: copy.length, origin: originOf(origin) } });
  }
}
