// One subscriber's messages and log lines, merged in order of time.
import { type LogLine, linesAt } from '../logs/queries/log-lines';
import { Flow, type FlowMessage } from '../trace/captures/queries/flow';
import type { IndexedLine } from '../trace/line-index';
import type { Indexes } from './indexes';
import type { Subscriber } from './subscribers';

export type Step = FlowMessage | LogLine;

export class CallFlow {
  private readonly messages: Flow | undefined;
  /** A message's place in `messages`, or a line. */
  private readonly order: (number | IndexedLine)[];

  /** `isWanted` is asked of each line, unless there are only lines. */
  constructor(
    private readonly indexes: Indexes,
    { captured, logged }: Subscriber,
    isWanted: (line: IndexedLine) => boolean = () => true,
  ) {
    const { packets, lines } = indexes;
    this.messages = packets && captured !== 0 ? new Flow(packets, captured) : undefined;
    const times = this.messages?.times ?? [];
    const own = lines.read(lines.rowsNaming(new Set(logged))).filter((line) => times.length === 0 || isWanted(line));
    const timeOf = (step: number | IndexedLine): number =>
      typeof step === 'number' ? (times[step] as number) : step.time;
    this.order = [...times.keys(), ...own].sort((a, b) => timeOf(a) - timeOf(b));
  }

  get length(): number {
    return this.order.length;
  }

  /** The place of its first refusal or unanswered request, else of its first warning, else -1. */
  firstTrouble(): number {
    const message = this.messages?.firstTrouble() ?? -1;
    if (message !== -1) return this.order.indexOf(message);
    return this.order.findIndex((step) => typeof step !== 'number' && step.level !== 'info');
  }

  page(from: number, limit: number): Step[] {
    const steps = this.order.slice(from, from + limit);
    const places = steps.filter((step) => typeof step === 'number');
    const rows = steps.flatMap((step) => (typeof step === 'number' ? [] : step.row));
    const messages = (this.messages?.page(places[0], places.length) ?? []).values();
    const lines = linesAt(this.indexes.lines, rows).values();
    return steps.map((step) => (typeof step === 'number' ? messages : lines).next().value as Step);
  }
}

/** A line goes by its message, without the stamp. */
export const nameOfStep = (step: Step): string => ('frame' in step ? step.name : step.text.slice(step.from));
