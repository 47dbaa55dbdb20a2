import type { FailedCall, Happening } from './calls';
import { Peers } from './peers';
import type { Procedure } from './procedure';
import { Subscribers } from './subscribers';

/** What the three planes' followers share and write to. */
export class Ledger {
  readonly subscribers = new Subscribers();
  readonly peers = new Peers();
  readonly procedures: Procedure[] = [];
  readonly failedCalls: FailedCall[] = [];
  readonly happenings: Happening[] = [];

  begin(procedure: Procedure): Procedure {
    this.procedures.push(procedure);
    return procedure;
  }
}

/** How long a file can be trusted to show an answer: its own end, or that of the files captured with it. */
export type Horizon = (file: string) => number;
