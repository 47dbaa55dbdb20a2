// The subscribers of a trace: those of its captures, and then those whom only its logs name.
import { DispatchError } from '../errors';
import { isSupi } from '../protocols/identities';
import { OUTCOMES, SUBSCRIBERS } from '../trace/captures/layout';
import {
  spellingsOf,
  subscribersKnownAs,
  subscribersLike,
  subscribersNamed,
} from '../trace/captures/queries/identities';
import { type SubscriberRow, subscriberCount, subscribersAt } from '../trace/captures/queries/subscribers';
import { listed, printable } from '../wording';
import type { Indexes } from './indexes';
import { Logged } from './logged';

/** Each page costs a pass over some columns, whatever its length. */
const PAGE = 20_000;
const NAMED_AT_ONCE = 500;

export type Outcome = (typeof OUTCOMES)[number];

export interface Subscriber extends Omit<SubscriberRow, 'identities'> {
  readonly identities: readonly string[];
  /** Its number in the captures, or 0. */
  readonly captured: number;
  /** Its numbers in the logs. */
  readonly logged: readonly number[];
}

/** A name that finds this subscriber and no other, which a TMSI need not. */
export const handleOf = ({ name, captured }: Subscriber): string => (captured === 0 ? name : `ue-${captured}`);

export class Subscribers {
  private readonly logged: Logged;

  constructor(private readonly indexes: Indexes) {
    this.logged = new Logged(indexes.lines);
  }

  /** In order of appearance. */
  *all(): Generator<Subscriber[]> {
    const { packets } = this.indexes;
    const isListed = new Uint8Array(this.logged.size + 1);
    for (const numbers of inPages(upTo(packets ? subscriberCount(packets) : 0), PAGE)) {
      const page = this.captured(numbers);
      for (const { logged } of page) for (const number of logged) isListed[number] = 1;
      yield page;
    }
    const rest = this.logged.where((number) => !isListed[number]);
    for (const numbers of inPages(rest, PAGE)) yield this.onlyLogged(numbers);
  }

  /** Those who had exactly this identity, UE address or TEID. If there are none, those whose identity holds it. */
  *find(text: string, pageSize: number = PAGE): Generator<Subscriber[]> {
    const { packets } = this.indexes;
    const exact = this.knownAs(text);
    if (exact.length > 0) yield exact;
    else yield* this.among(packets ? subscribersLike(packets, text) : [], this.logged.like(text), pageSize);
  }

  /** The first few for whom it went this way. */
  withOutcome(outcome: Outcome, limit: number): Subscriber[] {
    const wanted = OUTCOMES.indexOf(outcome);
    const outcomes = this.indexes.packets?.table(SUBSCRIBERS).range('outcome') ?? new Uint8Array(1);
    const captured = placesOf(wanted, outcomes);
    const logged = this.logged.where((number) => this.logged.outcomeOf(number) === wanted);
    const found: Subscriber[] = [];
    for (const page of this.among(captured, logged, limit)) {
      found.push(...page.filter((each) => each.outcome === outcome));
      if (found.length >= limit) break;
    }
    return found.slice(0, limit);
  }

  /** An address or a TMSI can have had several holders, and then the analyst has to choose. */
  one(text: string): Subscriber {
    const [first, ...others] = this.knownAs(text);
    if (first && others.length === 0) return first;
    const names = first ? [first, ...others].map((each) => each.supi ?? handleOf(each)) : [];
    throw new DispatchError(
      'refused',
      first
        ? `"${printable(text)}" stood for more than one subscriber: ${listed(names, 6)}. Name one of them.`
        : `No subscriber in this trace is known as "${printable(text)}".`,
    );
  }

  private knownAs(text: string): Subscriber[] {
    const { packets } = this.indexes;
    const captured = packets ? subscribersKnownAs(packets, text) : [];
    if (captured.length > 0) return this.captured(captured);
    return this.onlyLogged(this.logged.numbersOf(spellingsOf(text.trim())).flat());
  }

  /** Each subscriber once, by numbers in the captures and in the logs. */
  private *among(captured: Iterable<number>, logged: Iterable<number>, size: number): Generator<Subscriber[]> {
    const seen = new Set<string>();
    const fresh = (page: Subscriber[]): Subscriber[] => page.filter(({ name }) => !seen.has(name) && seen.add(name));
    for (const numbers of inPages(captured, size)) yield fresh(this.captured(numbers));
    const { packets } = this.indexes;
    for (const numbers of inPages(logged, Math.min(size, NAMED_AT_ONCE))) {
      const page = this.onlyLogged(numbers).filter(({ name }) => !seen.has(name));
      const names = page.map(({ name }) => name);
      const inBoth = packets && names.length > 0 ? subscribersNamed(packets, names) : new Map<string, number>();
      yield fresh([...this.captured([...inBoth.values()]), ...page.filter(({ name }) => !inBoth.has(name))]);
    }
  }

  /** A log can tell of a failure that ciphering hides in the capture. */
  private captured(numbers: readonly number[]): Subscriber[] {
    const { packets } = this.indexes;
    const rows = packets ? subscribersAt(packets, numbers) : [];
    const inLogs = this.logged.numbersOf(rows.map(({ name }) => name));
    return rows.map(({ name, supi, identities, outcome, sessions }, at) => {
      const logged = inLogs[at] as number[];
      const worst = logged.reduce(
        (most, each) => Math.max(most, this.logged.outcomeOf(each)),
        OUTCOMES.indexOf(outcome),
      );
      return {
        name,
        supi,
        identities: identities.map(({ identity }) => identity),
        outcome: OUTCOMES[worst] as Outcome,
        sessions,
        captured: numbers[at] as number,
        logged,
      };
    });
  }

  private onlyLogged(numbers: readonly number[]): Subscriber[] {
    return this.logged.namesOf(numbers).map((name, at) => ({
      name,
      supi: isSupi(name) ? name : null,
      identities: [name],
      outcome: OUTCOMES[this.logged.outcomeOf(numbers[at] as number)] as Outcome,
      sessions: [],
      captured: 0,
      logged: [numbers[at] as number],
    }));
  }
}

function* upTo(last: number): Generator<number> {
  for (let number = 1; number <= last; number++) yield number;
}

/** Past the blank first row. */
function* placesOf(value: number, column: Uint8Array): Generator<number> {
  for (let at = column.indexOf(value, 1); at !== -1; at = column.indexOf(value, at + 1)) yield at;
}

function* inPages(numbers: Iterable<number>, size: number): Generator<number[]> {
  let page: number[] = [];
  for (const number of numbers) {
    if (page.push(number) < size) continue;
    yield page;
    page = [];
  }
  if (page.length > 0) yield page;
}
