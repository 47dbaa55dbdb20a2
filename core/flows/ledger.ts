import type { CaptureWriter } from '../trace/captures/writer';
import { Dictionary } from '../trace/dictionary';
import { FAILED_CALL, type FailedCall, HAPPENING, type Happening } from './calls';
import { CONNECT_FAILURE, type FailedConnection } from './hops';
import { MessageLog } from './message-log';
import { Occurrences } from './occurrences';
import { Peers } from './peers';
import { ProcedureBook } from './procedure-book';
import { Sessions } from './sessions';
import { Subscribers } from './subscribers';

/** What has been concluded. A snapshot concludes the rest in a copy, since later packets may say otherwise. */
export interface Records {
  readonly procedures: ProcedureBook;
  readonly failedCalls: Occurrences<FailedCall>;
  readonly failedConnections: Occurrences<FailedConnection>;
  readonly happenings: Occurrences<Happening>;
}

/** What the three planes' followers share and write to. */
export class Ledger implements Records {
  readonly files: Dictionary;
  readonly peers = new Peers();
  readonly subscribers: Subscribers;
  readonly sessions: Sessions;
  readonly procedures: ProcedureBook;
  readonly failedCalls = new Occurrences(FAILED_CALL);
  readonly failedConnections = new Occurrences(CONNECT_FAILURE);
  readonly happenings = new Occurrences(HAPPENING);
  /** Absent where no trace is kept. */
  readonly log: MessageLog | undefined;

  constructor(writer?: CaptureWriter, supiBehind?: (suci: string) => string | undefined) {
    this.files = writer?.files ?? new Dictionary();
    this.subscribers = new Subscribers(writer, supiBehind);
    this.sessions = new Sessions(this.subscribers);
    this.procedures = new ProcedureBook(this.files);
    this.log = writer && new MessageLog(writer, this.subscribers);
  }

  /** No more packets will come. It gives up what only following them needs. */
  close(): void {
    this.subscribers.forgetKeys();
    this.sessions.forgetKeys();
  }

  /** The last one takes over the procedures, which spares a copy of the largest table. */
  draft(isLast: boolean): Records {
    return {
      procedures: isLast ? this.procedures : this.procedures.copy(),
      failedCalls: this.failedCalls.copy(),
      failedConnections: this.failedConnections.copy(),
      happenings: this.happenings.copy(),
    };
  }
}
