import type { Level } from '../trace/lines';
import type { Phrase } from './phrase';

/** One line, as its program wrote it. */
export interface Entry {
  readonly stamp: string | undefined;
  /** Undefined where the program prints none, as on a console. */
  readonly level: Level | undefined;
  readonly text: string;
  /** The NF that wrote it, if the line itself says. */
  readonly element?: string;
  /** Text outside the message that may name a subscriber. */
  readonly tags?: string;
}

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
