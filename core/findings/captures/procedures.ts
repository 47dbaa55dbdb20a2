// What the packets show of subscribers and gNBs.
import type { Flows } from '../../flows/flows';
import type { Servers } from '../../flows/peers';
import { hasFailed, isListed, lingering, type Traits } from '../../flows/procedure';
import { isCause } from '../../protocols/causes';
import { memo } from '../../protocols/memo';
import { wordOf } from '../../trace/dictionary';
import { unique } from '../../wording';
import { citeFrames } from '../citation';
import type { Observation } from '../observation';
import { NOBODY, type Proof, type Scope, type Sighting } from '../sighting';
import { abandonedTogether } from './abandoned';
import type { Lookout } from './lookout';

type Book = Flows['procedures']['book'];

/** What all the sightings of one book read their rows from. */
interface Table extends Pick<Book['columns'], 'startTime' | 'lastTime'> {
  readonly book: Book;
  readonly lookout: Lookout;
}

/** A view of a procedure's row. It holds none of the row's values, since there can be millions. */
class ProcedureSighting implements Sighting {
  constructor(
    readonly what: Observation,
    readonly subscriber: number,
    private readonly table: Table,
    private readonly row: number,
  ) {}

  get count(): number {
    return 1;
  }

  get start(): number {
    return this.table.startTime[this.row] as number;
  }

  get end(): number {
    const { table, row } = this;
    return (table.lastTime[row] as number) + (this.what.signal === 'failed' ? lingering(table.book.traitsAt(row)) : 0);
  }

  get time(): number {
    return this.what.signal === 'failed' ? this.end : this.start;
  }

  get scope(): Scope {
    const { columns, codes } = this.table.book;
    const site = wordOf(codes.sites.words, columns.site[this.row] as number);
    return this.table.lookout.scopeOf(site)(
      wordOf(codes.servers.words, columns.servers[this.row] as number) as Servers,
    );
  }

  proof(): Proof {
    const { book } = this.table;
    return { citations: citeFrames(book.lastOf(this.row), book.startOf(this.row)) };
  }
}

export function sightProcedures(lookout: Lookout): Sighting[] {
  const { flows, sighter } = lookout;
  const { procedures, subscribers } = flows;
  const { book } = procedures;
  const { alias, startTime, lastTime } = book.columns;
  const table = { book, lookout, startTime, lastTime };
  const observe = memo((traits: Traits) =>
    sighter.observations.of(hasFailed(traits) ? failure(traits) : completion(traits)),
  );
  const sightings: Sighting[] = [];
  for (const row of procedures.where((traits) => hasFailed(traits) || traits.outcome === 'completed')) {
    const [traits, subscriber] = [book.traitsAt(row), alias[row] as number];
    if (!isListed(traits, subscribers.hasSupi(subscriber))) continue;
    const gnb = traits.kind === 'ng_setup' && hasFailed(traits) ? book.at(row).site?.gnb.address : undefined;
    const what = gnb === undefined ? observe(traits) : sighter.observations.of(failure(traits, gnb));
    sightings.push(new ProcedureSighting(what, lookout.numberOf(subscriber), table, row));
  }
  const observeAbandoned = memo((traits: Traits) =>
    sighter.observations.of(
      failure({ ...traits, turn: 'gnb', stage: undefined, ending: 'The connection was released midway' }),
    ),
  );
  for (const row of abandonedTogether(procedures)) {
    const subscriber = lookout.numberOf(alias[row] as number);
    sightings.push(new ProcedureSighting(observeAbandoned(book.traitsAt(row)), subscriber, table, row));
  }
  const isAny = (test: (traits: Traits) => boolean): boolean => procedures.where(test).length > 0;
  return sightings.concat(
    silentAmf(lookout),
    isAny(concernsOffers) ? offers(lookout) : [],
    isAny(concernsSubscriptions) ? subscriptions(lookout) : [],
  );
}

const concernsOffers = (traits: Traits): boolean =>
  hasFailed(traits) && (traits.kind === 'ng_setup' || isCause(traits.cause, '5GMM', 11, 12, 13, 14, 15, 62));

const concernsSubscriptions = ({ outcome, cause }: Traits): boolean =>
  outcome === 'hidden' || isCause(cause, '5GMM', 62, 91) || isCause(cause, '5GSM', 27, 33, 70);

function failure(traits: Traits, gnb?: string): Observation {
  const { kind, outcome, turn, ending, cause, challenge, stage, dnn, slice, requested, plane, home } = traits;
  return {
    source: 'pcap',
    signal: 'failed',
    reporter: null,
    about: turn,
    plane,
    procedure: kind,
    stage,
    dnn,
    ...(kind === 'registration' ? { requested: requested && [...requested] } : { slice }),
    ...(outcome === 'unanswered' ? { unanswered: true } : { cause, ending }),
    challenge,
    home,
    suci_key: traits.suciKey,
    integrity: traits.integrity,
    ciphering: traits.ciphering,
    gnb,
  };
}

function completion({ kind, dnn, slice, requested, suciKey }: Traits): Observation {
  return {
    source: 'pcap',
    signal: 'completed',
    reporter: null,
    about: null,
    procedure: kind,
    dnn,
    slice: slice ?? requested?.[0],
    suci_key: suciKey,
  };
}

/** An AMF that leaves a UE waiting may be waiting itself. One that says nothing to anybody has stopped. */
function silentAmf(lookout: Lookout): Sighting[] {
  const { procedures, peers, instances } = lookout.flows;
  const { book } = procedures;
  const amfs = peers.all().filter(({ plane }) => plane === 'n2');
  // An AMF can listen on several ports.
  const lastAnswers = new Map(
    [...Map.groupBy(amfs, (amf) => instances.of(amf))].map(([instance, own]) => [
      instance,
      Math.max(...own.map(({ lastAnswer }) => lastAnswer?.time ?? 0)),
    ]),
  );
  const waiting = procedures.each(
    ({ plane, outcome, turn }) => plane === 'n2' && outcome === 'unanswered' && turn === 'amf',
  );
  const observe = memo((address: string) =>
    lookout.sighter.observations.of({
      source: 'pcap',
      signal: 'unanswered',
      reporter: 'gnb',
      about: 'amf',
      address,
      plane: 'n2',
    }),
  );
  const refusedAt = refusalsToAmf(lookout);
  const sightings: Sighting[] = [];
  for (const { row, subscriber, site, servers, last, until: end } of waiting) {
    if (!site || last.time <= (lastAnswers.get(instances.of(site.amf)) ?? 0)) continue;
    if ((refusedAt.get(lookout.numberOf(subscriber)) ?? 0) >= last.time) continue;
    sightings.push({
      what: observe(site.amf.address),
      subscriber: lookout.numberOf(subscriber),
      start: last.time,
      end,
      time: last.time,
      count: 1,
      scope: lookout.scopeOf(site)(servers),
      proof: () => ({ citations: citeFrames(book.lastOf(row)) }),
    });
  }
  return sightings;
}

/** By subscriber, when the AMF last passed a request on and was refused. Some AMFs then tell the phone nothing. */
function refusalsToAmf(lookout: Lookout): Map<number, number> {
  const refusals = lookout.flows.failedCalls
    .values()
    .filter(({ failure, caller }) => failure === 'error' && caller === 'amf')
    .map(({ subscriber, request }) => [lookout.numberOf(subscriber), request.time] as const);
  return new Map(refusals.filter(([subscriber]) => subscriber !== NOBODY));
}

function offers({ flows, sighter }: Lookout): Sighting[] {
  return flows.offers.map(({ nf, address, served, origin, setup }) =>
    sighter.sight(
      {
        source: 'pcap',
        signal: 'offer',
        reporter: nf,
        about: nf,
        address,
        plmns: unique(served.map(({ plmn }) => plmn)),
        tacs: unique(served.flatMap(({ tac }) => tac ?? [])),
        slices: unique(served.flatMap(({ slices }) => slices)),
        accepted: flows.procedures.book.traitsAt(setup).outcome === 'completed' || undefined,
      },
      { start: origin.time },
      () => ({ citations: citeFrames(origin) }),
    ),
  );
}

function subscriptions({ flows, sighter }: Lookout): Sighting[] {
  return Array.from(flows.subscriptions.all(), ([subscriber, { slices, dnns, origins }]) =>
    sighter.sight(
      {
        source: 'pcap',
        signal: 'subscription',
        reporter: 'udm',
        about: 'udr',
        slices: [...slices],
        sessions: dnns && slices.flatMap((slice) => (dnns.get(slice) ?? []).map((dnn) => ({ dnn, slice }))),
      },
      { subscriber: flows.subscribers.nameOf(subscriber), start: origins[0]?.time ?? 0 },
      () => ({ citations: citeFrames(...origins) }),
    ),
  );
}
