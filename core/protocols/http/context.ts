import type { Budget } from '../../capture/budget';
import type { Origin } from '../../capture/packet';
import type { TcpStream } from '../../capture/tcp-stream';
import type { Conversation } from './conversation';
import type { Body } from './exchange';
import type { Headers } from './headers';
import type { HeaderJournal } from './hpack';

/** What the readers of a connection's two directions share. */
export interface HttpContext {
  readonly budget: Budget;
  readonly conversation: Conversation;
  readonly journal: HeaderJournal | undefined;
  message(from: TcpStream, stream: number, headers: Headers, origin: Origin, body: Body | undefined): void;
  malformed(origin: Origin): void;
  gap(origin: Origin): void;
}
