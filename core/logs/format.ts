import type { ProcedureKind, Stage } from '../flows/procedure';
import type { Signal } from '../flows/signal';
import type { Cause } from '../protocols/causes';
import type { Slice } from '../protocols/slice';
import type { Level } from '../trace/lines';

/** One line, as its program wrote it. */
export interface Entry {
  readonly stamp: string | undefined;
  readonly level: Level;
  readonly text: string;
  /** The NF that wrote it, if the line itself says. */
  readonly element?: string;
  /** Text outside the message that may name a subscriber. */
  readonly tags?: string;
}

/**
 * Something that a program prints, and what it means. Named groups in `match` carry the details:
 * - `nf`, `service`, `address`, `port`: whom it is about. `supi`: the subscriber, where the line has no SUPI or SUCI.
 * - `mm`, `sm`, `pfcp`, `http`, `ngap`: a cause, by number or by name. `sst` and `sd`: a slice.
 * - `dnn`, and the fields of its signal, such as `file`. `core/findings/logs/details.ts` lists those.
 */
export interface Phrase {
  readonly match: RegExp;
  readonly signal: Signal;
  /** It is printed at info level or below. */
  readonly quiet?: true;
  /** Whom it is about: an NF, or `self` for the one that wrote it. */
  readonly about?: string;
  /** Who wrote it, where only one NF does. */
  readonly by?: string;
  readonly procedure?: ProcedureKind;
  readonly stage?: Stage;
  readonly cause?: Cause;
  /** Values that the wording implies. For `benign`, `reason` says why. */
  readonly values?: Readonly<Record<string, string>>;
  /** Reads the indented lines that follow it. */
  readonly more?: (messages: readonly string[]) => SliceLists;
}

export type SliceLists = { [List in 'requested' | 'subscribed' | 'served']?: Slice[] };

export interface LogFormat {
  readonly software: string;
  /** Undefined if the line is not in this format. It must not tell digits apart, bar one that follows a letter. */
  parse(line: string): Entry | undefined;
  /** The first that matches wins. */
  readonly phrases: readonly Phrase[];
  /** What this software usually calls an NF's configuration file. */
  configFile(nf: string): string;
}

export function levelOf(word: string): Level {
  switch (word[0]) {
    case 'W':
    case 'w':
      return 'warning';
    case 'E':
    case 'e':
      return 'error';
    case 'F':
    case 'f':
    case 'P':
    case 'p':
    case 'C':
    case 'c':
      return 'fatal';
    default:
      return 'info';
  }
}

export function benign(match: RegExp, reason: string): Phrase {
  return { match, signal: 'benign', values: { reason } };
}
