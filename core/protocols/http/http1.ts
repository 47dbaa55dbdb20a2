// RFC 9112.
import { Pieces } from '../../capture/budget';
import { LIMITS } from '../../capture/limits';
import { type Origin, originOf } from '../../capture/packet';
import type { ByteSink, TcpStream } from '../../capture/tcp-stream';
import type { HttpContext } from './context';
import { Headers, SETTERS } from './headers';

const START = /^(?:(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) (\S+) HTTP\/1\.[01]|HTTP\/1\.[01] ([1-5]\d\d))/;
const OPENING = /^(?:(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) [/h]|HTTP\/1\.[01] )/;
const LONGEST_LINE = 64 * 1024;
const MOST_FIELDS = 512;
const LINE_FEED = 0x0a;

type State = 'lost' | 'start' | 'fields' | 'body' | 'chunk-size' | 'chunk' | 'chunk-end' | 'trailers';

export function startsLikeHttp1(bytes: Buffer, start: number, end: number): boolean {
  return OPENING.test(bytes.toString('latin1', start, Math.min(end, start + 10)));
}

/** HTTP/1.1 has no streams: responses answer requests in order, and both directions count them here. */
export class Turns {
  asked = 0;
  answered = 0;
  /** Turns whose response has no body, whatever its Content-Length says. */
  readonly heads = new Set<number>();

  constructor(readonly upgrade: (rest: Buffer, origin: Origin) => void) {}
}

/** Reads one direction of an HTTP/1.1 connection. */
export class Http1Reader implements ByteSink {
  private state: State;
  private line = '';
  private headers = new Headers();
  private fields = 0;
  private chunked = false;
  /** Of the body or the chunk. Infinite for a response that ends when the connection does. */
  private remaining: number | undefined;
  private readonly body: Pieces;
  private bodyLost = false;
  private last: Origin | undefined;

  constructor(
    private readonly from: TcpStream,
    private readonly context: HttpContext,
    private readonly turns: Turns,
    fromFirstByte: boolean,
  ) {
    this.body = new Pieces(context.budget);
    this.state = fromFirstByte ? 'start' : 'lost';
  }

  data(bytes: Buffer, start: number, end: number, origin: Origin): void {
    if (this.state === 'lost' && startsLikeHttp1(bytes, start, end)) this.state = 'start';
    this.last = originOf(origin);
    for (let at = start; at < end && this.state !== 'lost'; ) {
      if (this.state === 'body' || this.state === 'chunk') {
        const until = Math.min(end, at + (this.remaining ?? 0));
        this.bodyLost ||= this.body.length + until - at > LIMITS.messageBytes;
        if (!this.bodyLost) this.body.add(bytes, at, until);
        this.advance(until - at, origin);
        at = until;
        continue;
      }
      const feed = bytes.subarray(0, end).indexOf(LINE_FEED, at);
      this.line += bytes.toString('latin1', at, feed === -1 ? end : feed);
      at = feed === -1 ? end : feed + 1;
      if (this.line.length > LONGEST_LINE) this.giveUp(origin);
      else if (feed !== -1 && this.endLine(origin) === 'upgraded') {
        this.turns.upgrade(bytes.subarray(at, end), origin);
        return;
      }
    }
  }

  gap(length: number, origin: Origin): void {
    this.context.gap(origin);
    this.bodyLost = true;
    if ((this.state === 'body' || this.state === 'chunk') && length <= (this.remaining ?? 0)) {
      this.advance(length, origin);
      return;
    }
    const hadStarted = this.state !== 'start' && this.state !== 'lost';
    this.headers.partial ||= this.state === 'fields';
    if (hadStarted) this.emit(origin);
    else this.loseTurn();
    this.line = '';
    this.state = 'lost';
  }

  close(): void {
    if (this.state === 'lost' || this.state === 'start' || !this.last) return;
    this.bodyLost ||= this.remaining !== Number.POSITIVE_INFINITY;
    this.emit(this.last);
  }

  private endLine(origin: Origin): 'upgraded' | undefined {
    const line = this.line.trimEnd();
    this.line = '';
    if (this.state === 'start') this.startLine(line, origin);
    else if (this.state === 'fields' && line === '') return this.endFields(origin);
    else if (this.state === 'fields') this.field(line, origin);
    else if (this.state === 'chunk-end') this.state = 'chunk-size';
    else if (this.state === 'trailers' && line === '') this.emit(origin);
    else if (this.state === 'chunk-size') {
      this.remaining = /^[0-9a-f]{1,8}\b/i.test(line) ? Number.parseInt(line, 16) : undefined;
      if (this.remaining === undefined) this.giveUp(origin);
      else this.state = this.remaining === 0 ? 'trailers' : 'chunk';
    }
    return undefined;
  }

  private startLine(line: string, origin: Origin): void {
    if (line === '') return;
    const [matched, method, path, status] = START.exec(line) ?? [];
    if (!matched) {
      this.giveUp(origin);
      return;
    }
    this.headers = Object.assign(new Headers(), { method, path, status: status ? Number(status) : undefined });
    this.headers.all = status
      ? [[':status', status]]
      : [
          [':method', method ?? ''],
          [':path', path ?? ''],
        ];
    this.fields = 0;
    this.chunked = false;
    this.remaining = undefined;
    this.bodyLost = false;
    this.state = 'fields';
  }

  private field(line: string, origin: Origin): void {
    const colon = line.indexOf(':');
    if (++this.fields > MOST_FIELDS) this.giveUp(origin);
    if (colon <= 0) return;
    const name = line.slice(0, colon).toLowerCase();
    const value = line.slice(colon + 1).trim();
    SETTERS.get(name)?.(this.headers, value);
    this.headers.all?.push([name, value]);
    if (name === 'content-length' && /^\d{1,15}$/.test(value)) this.remaining = Number(value);
    if (name === 'transfer-encoding') this.chunked = /chunked/i.test(value);
  }

  /** Section 6.3. */
  private endFields(origin: Origin): 'upgraded' | undefined {
    const { status } = this.headers;
    if (status !== undefined && status < 200) {
      this.state = 'start';
      return status === 101 ? 'upgraded' : undefined;
    }
    const answersHead = status !== undefined && this.turns.heads.delete(this.turns.answered + 1);
    this.remaining ??= status === undefined ? 0 : Number.POSITIVE_INFINITY;
    if (answersHead || status === 204 || status === 304 || (!this.chunked && this.remaining === 0)) this.emit(origin);
    else this.state = this.chunked ? 'chunk-size' : 'body';
    return undefined;
  }

  private advance(length: number, origin: Origin): void {
    this.remaining = (this.remaining ?? 0) - length;
    if (this.remaining > 0) return;
    if (this.state === 'chunk') this.state = 'chunk-end';
    else this.emit(origin);
  }

  private emit(origin: Origin): void {
    const { turns, headers } = this;
    let turn = 0;
    if (headers.status === undefined) turn = ++turns.asked;
    else if (turns.answered < turns.asked) turn = ++turns.answered;
    if (headers.method === 'HEAD') turns.heads.add(turn);
    const bytes = this.body.take();
    this.state = 'start';
    const body = this.bodyLost || bytes.length === 0 ? undefined : { bytes, start: 0, end: bytes.length, origin };
    this.context.message(this.from, turn, headers, origin, body);
  }

  private giveUp(origin: Origin): void {
    this.context.malformed(origin);
    this.body.clear();
    this.line = '';
    this.state = 'lost';
    this.loseTurn();
  }

  /** With a whole message missing, order no longer says which response answers which request. */
  private loseTurn(): void {
    this.context.conversation.abortAll('unseen', undefined);
    this.turns.answered = this.turns.asked;
  }
}
