// Every subscriber of a trace that a filter leaves: those who failed first, and those who did well last.
import * as z from 'zod';
import { PROCEDURES as KINDS, type ProcedureKind } from '../flows/procedure';
import { codeOf } from '../logs/identities';
import { causeLabel } from '../protocols/causes';
import { IDENTITIES, OUTCOMES, PROCEDURES, SUBSCRIBERS } from '../trace/captures/layout';
import { allIdentities, identitiesOf, nameAmong } from '../trace/captures/queries/identities';
import { wordOf } from '../trace/dictionary';
import { NumberMap } from '../trace/numbers';
import { ENDING, endingsOf, FACET_NAMES, proceduresMeeting } from './facets';
import { isGiven, TraceFilter } from './filter';
import { visitLines } from './line-visits';
import { Logged } from './logged';
import type { Page } from './messages';
import type { OpenTrace } from './open-trace';
import { handleOf, type Outcome, type Subscriber } from './subscribers';

/** Of those that a search finds. */
const MOST_FOUND = 200;
const FAILED = OUTCOMES.indexOf('failed');
const LISTED_FIRST: readonly Outcome[] = ['failed', 'unknown', 'completed'];

export const RosterRequest = z.object({
  filter: TraceFilter,
  /** An identity, a UE address or a TEID, or a part of an identity. A search looks past the filter. */
  find: z.string().max(1000),
  /** A subscriber whose place in the list is wanted. */
  placeOf: z.string().max(1000).optional(),
  from: z.int().nonnegative(),
  limit: z.int().min(0).max(1000),
});
export type RosterRequest = z.infer<typeof RosterRequest>;

export interface Listed {
  /** It stands for this subscriber alone, which a TMSI need not. */
  readonly handle: string;
  readonly name: string;
  readonly outcome: Outcome;
  /** Its latest failure, in a few words. */
  readonly trouble?: string;
}

export interface RosterPage extends Page<Listed> {
  /** The search stopped before it had found them all. */
  readonly more?: boolean;
  /** Of the subscriber who was asked for, or -1. */
  readonly place?: number;
}

export const listedOf = (each: Subscriber): Listed => ({
  handle: handleOf(each),
  name: each.name,
  outcome: each.outcome,
});

export function rosterPage(trace: OpenTrace, { filter, find, placeOf, from, limit }: RosterRequest): RosterPage {
  if (find.trim() !== '') {
    const found = trace.latest('found', find, () => subscribersFound(trace, find));
    const items = found.slice(from, Math.min(MOST_FOUND, from + limit));
    return {
      total: Math.min(found.length, MOST_FOUND),
      items: items.map((each) => ({ ...listedOf(each), trouble: troubleOf(trace, each.captured) })),
      more: found.length > MOST_FOUND,
    };
  }
  const roster = trace.latest('roster', null, () => new Roster(trace));
  const numbers = trace.latest('listed', filter, () => roster.meeting(filter));
  return {
    total: numbers.length,
    items: roster.describe([...numbers.subarray(from, from + limit)]),
    place: placeOf === undefined ? undefined : numbers.indexOf(roster.numberOf(trace.subscriber(placeOf))),
  };
}

function subscribersFound({ subscribers }: OpenTrace, text: string): Subscriber[] {
  const found: Subscriber[] = [];
  for (const page of subscribers.find(text, MOST_FOUND + 1))
    if (found.push(...page.slice(0, MOST_FOUND + 1)) > MOST_FOUND) break;
  return found;
}

function troubleOf(trace: OpenTrace, captured: number): string | undefined {
  const failures = trace.latest('latest failures', null, () => {
    const [aliases, codes, endings] = [
      trace.column(PROCEDURES, 'alias'),
      trace.column(PROCEDURES, 'traits'),
      endingsOf(trace),
    ];
    const [latest, owners] = [new Uint32Array(trace.column(SUBSCRIBERS, 'outcome').length), trace.packets?.subscribers];
    for (let row = 1; row < codes.length; row++)
      if (endings[codes[row] as number] === ENDING.failed)
        latest[owners?.[aliases[row] as number] ?? 0] = codes[row] as number;
    return latest.fill(0, 0, 1);
  });
  const traits = wordOf(trace.packets?.manifest.traits ?? [], failures[captured] ?? 0);
  if (!traits) return trace.subscribers.paths.isBroken(captured) ? 'its traffic stops' : undefined;
  return `${traits.cause ? causeLabel(traits.cause) : traits.outcome} · ${KINDS[traits.kind as ProcedureKind].label}`;
}

/** Those of the captures keep their numbers, from 1. Those whom only the logs name follow, and then the
 * phones that only their traffic shows. */
class Roster {
  private readonly logged: Logged;
  private readonly captured: number;
  /** The addresses of those phones, and the number of the first. */
  private readonly strangers: readonly string[];
  private readonly firstStranger: number;
  /** By a number in the logs, the number here. */
  private readonly numbers: Uint32Array;
  /** By number, a place in `OUTCOMES`. A log can tell of a failure that ciphering hides in the capture. */
  private readonly outcomes: Uint8Array;

  constructor(private readonly trace: OpenTrace) {
    const inCaptures = trace.column(SUBSCRIBERS, 'outcome');
    this.logged = new Logged(trace.lines);
    this.captured = inCaptures.length - 1;
    this.numbers = new Uint32Array(this.logged.size + 1);
    const { paths } = trace.subscribers;
    this.strangers = paths.strangers();
    this.firstStranger = inCaptures.length + this.logged.size;
    this.outcomes = new Uint8Array(this.firstStranger + this.strangers.length);
    this.outcomes.set(inCaptures);
    for (const number of paths.broken()) this.outcomes[number] = FAILED;
    for (const [at, address] of this.strangers.entries())
      if (paths.isBroken(address)) this.outcomes[this.firstStranger + at] = FAILED;
    const owners = this.ownersByCode();
    for (let logged = 1; logged <= this.logged.size; logged++) {
      const number = owners.get(this.logged.codeOf(logged)) || this.captured + logged;
      this.numbers[logged] = number;
      this.outcomes[number] = Math.max(this.outcomes[number] as number, this.logged.outcomeOf(logged));
    }
  }

  meeting(filter: TraceFilter): Uint32Array {
    const wanted = this.wantedBy({ ...filter, subscriber: undefined });
    const [listed, outcomes] = [new Uint32Array(wanted.length), this.outcomes];
    let length = 0;
    for (const outcome of LISTED_FIRST.slice(0, filter.failed ? 1 : undefined).map((each) => OUTCOMES.indexOf(each)))
      for (let number = 1; number < wanted.length; number++)
        if (wanted[number] === 1 && outcomes[number] === outcome) listed[length++] = number;
    return listed.subarray(0, length);
  }

  numberOf({ name, captured, logged: [first = 0] }: Subscriber): number {
    return captured || this.numbers[first] || this.firstStranger + this.strangers.indexOf(name);
  }

  describe(numbers: readonly number[]): Listed[] {
    const { packets } = this.trace;
    const inCaptures = numbers.filter((number) => number <= this.captured);
    const identities = packets && identitiesOf(packets, inCaptures);
    const onlyLogged = numbers
      .filter((number) => number > this.captured && number < this.firstStranger)
      .map((number) => number - this.captured);
    const loggedNames = this.logged.namesOf(onlyLogged).values();
    return numbers.map((number) => {
      const outcome = OUTCOMES[this.outcomes[number] as number] as Outcome;
      if (number > this.captured) {
        const name = this.strangers[number - this.firstStranger] ?? (loggedNames.next().value as string);
        return { handle: name, name, outcome };
      }
      const name = nameAmong(identities?.get(number) ?? [], number);
      return { handle: `ue-${number}`, name, outcome, trouble: troubleOf(this.trace, number) };
    });
  }

  /** By number: 1 for whoever has a procedure that the filter leaves, or, if only the logs name them, a line. */
  private wantedBy(filter: TraceFilter): Uint8Array {
    const wanted = new Uint8Array(this.outcomes.length);
    if (!isGiven(filter, 'time', 'peer', ...FACET_NAMES)) {
      for (const number of this.numbers) wanted[number] = 1;
      return wanted.fill(1, 1, this.captured + 1).fill(1, this.firstStranger);
    }
    const [aliases, owners] = [this.trace.column(PROCEDURES, 'alias'), this.trace.packets?.subscribers];
    for (const row of proceduresMeeting(this.trace, filter)) wanted[owners?.[aliases[row] as number] ?? 0] = 1;
    if (isGiven(filter, 'peer', ...FACET_NAMES.filter((name) => name !== 'element'))) return wanted;
    visitLines(this.trace, { time: filter.time, element: filter.element }, () => (_time, _level, logged) => {
      const number = this.numbers[logged] as number;
      if (number > this.captured) wanted[number] = 1;
    });
    return wanted;
  }

  private ownersByCode(): NumberMap {
    const [owners, { packets }] = [new NumberMap(), this.trace];
    if (!packets || this.logged.size === 0) return owners;
    const aliases = this.trace.column(IDENTITIES, 'alias');
    for (const [row, identity] of allIdentities(packets).entries())
      if (/^(imsi|suci|nai)-/.test(identity))
        owners.set(codeOf(identity), packets.subscribers[aliases[row] as number] as number);
    return owners;
  }
}
