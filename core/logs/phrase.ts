import type { ProcedureKind, Stage } from '../flows/procedure';
import type { Signal } from '../flows/signal';
import type { Cause } from '../protocols/causes';
import type { Slice } from '../protocols/slices';
import type { Groups } from './groups';

export type SliceLists = { [List in 'requested' | 'subscribed' | 'served']?: Slice[] };

/**
 * Something that a program prints, and what it means. `match` is taken loosely: see `loosened`. Its named groups carry
 * the details:
 * - `nf`, `service`, `peer`, `address`, `port`: whom it is about. `supi`: the subscriber, if nothing else shows it.
 * - `mm`, `sm`, `pfcp`, `http`, `ngap`: a cause, by number or by name. `sst` and `sd`: a slice.
 * - `dnn`, and the fields of its signal, such as `file`. `core/findings/logs/details.ts` lists those.
 */
export interface Phrase {
  readonly id: string;
  /** The release whose source has it, or else the log that showed it. For the shared vocabulary, whose words they are. */
  readonly seen: string;
  readonly match: RegExp;
  /** Messages that it has to know, at least one for each alternative of `match`. */
  readonly samples: readonly string[];
  readonly signal: Signal;
  /** It is printed at info level or below. */
  readonly quiet?: true;
  /** It means this only at that level, as when it has to be a program's last word. A runtime's lines have `none`. */
  readonly onlyAt?: 'error' | 'fatal' | 'none';
  /** It says that something failed and not how, so the shared vocabulary is asked first. */
  readonly vague?: true;
  /** Fewer than this many in a row are routine. */
  readonly tolerated?: number;
  /** Whom it is about: an NF, or `self` for the one that wrote it. */
  readonly about?: string;
  /** Who wrote it, where only one NF does. */
  readonly by?: string;
  readonly procedure?: ProcedureKind;
  readonly stage?: Stage;
  /**
   * It only marks how far `procedure` has got, or with none, a gNB's association at the AMF. One that begins needs an end
   * that is printed at the same level.
   */
  readonly step?: 'begins' | 'goes-on' | 'ends';
  readonly cause?: Cause;
  /** Values that the wording implies. For `benign`, `reason` says why. */
  readonly values?: Readonly<Record<string, string>>;
  /** Finds more groups, anywhere in the message. Undefined if the phrase does not hold without them. */
  readonly reads?: (message: string) => Groups | undefined;
  /** Reads the indented lines that follow it. */
  readonly more?: (messages: readonly string[]) => SliceLists;
}
