// What the other paths and the other capture points show, by which one path is judged.

import type { CaptureSummary } from '../../capture/capture-set';
import {
  type Bounced,
  type Disowned,
  type Exchange,
  type Probed,
  SERVICES,
  type Service,
  type Tunnelled,
} from '../../capture/traffic/tally';
import { add, phoneAt } from '../../flows/owners';
import { type InFile, lastTimeOf, type Traffic } from '../../flows/paths';
import { unique } from '../../wording';
import { Twins } from './both-ends';
import { Coverage } from './coverage';
import { Drops } from './drops';
import { type Account, type Leg, latest, sum } from './ledger';

/** A host that looks for a neighbour in vain asks every second or so (RFC 1122, section 2.3.2.1). */
export const PROBE_SECONDS = 3;
const FEWEST_PROBES = 3;

export type Plain = InFile<Exchange>;
export type Search = InFile<Probed> & Required<Pick<Probed, 'unanswered'>>;

function raise(times: Map<string, number>, key: string, time: number): void {
  if (time > (times.get(key) ?? 0)) times.set(key, time);
}

/** Many gNBs never answer an Echo, so only one that did can stop. */
function isInVain(probed: InFile<Probed>): probed is Search {
  const { how, unanswered, lastReply } = probed;
  if (!unanswered || unanswered.count < FEWEST_PROBES) return false;
  const apart = (unanswered.last.time - unanswered.first.time) / (unanswered.count - 1);
  return how === 'echo' ? lastReply !== undefined : apart < PROBE_SECONDS;
}

export class Contrast {
  /** When any session last got an answer from beyond its UPF, or 0. */
  readonly answeredUntil: number;
  readonly hasDownlink: boolean;
  /** ICMP errors came down a tunnel, or about one. */
  readonly hasErrors: boolean;
  /** The DNS servers beyond the UPF that answer. */
  readonly outerServers: readonly string[];
  /** The addresses that NAT is seen to give. */
  readonly translated = new Set<string>();
  /** Questions for a host that stay unanswered to the end. */
  readonly searches: readonly Search[];
  readonly coverage: Coverage;
  readonly twins: Twins;
  readonly drops: Drops;
  /** By far address. */
  private readonly lastHeard: Readonly<Record<Service, Map<string, number>>> = {
    other: new Map(),
    echo: new Map(),
    dns: new Map(),
    tcp: new Map(),
  };
  /** By the host that sent it. */
  private readonly lastTunnelled = new Map<string, number>();
  private readonly leaving = new Map<string, Plain[]>();
  private readonly arriving = new Map<string, Plain[]>();
  /** The asks of no known phone, by where they went. */
  private readonly strays = new Map<string, Plain[]>();
  private readonly strayAnswers = new Map<string, number>();
  private readonly bounced: Map<string, InFile<Bounced>[]>;
  private readonly disowned: Map<string, InFile<Disowned>[]>;
  private readonly outwardOnly: ReadonlySet<string>;
  private readonly resolvers = new Set<string>();
  /** By far address, the pings of which none was lost. */
  private readonly undisturbed = new Map<string, Leg[]>();

  constructor(
    private readonly accounts: readonly Account[],
    traffic: Traffic,
    captures: readonly CaptureSummary[],
  ) {
    this.coverage = new Coverage(captures, traffic);
    this.twins = new Twins(accounts, captures);
    for (const account of accounts) this.hear(account);
    this.sortPlain(traffic.plain);
    this.drops = new Drops(accounts, (phone) => this.outFrom(phone));
    this.outwardOnly = this.outwardOnlyAmong(traffic.plain);
    this.answeredUntil = latest(accounts.map(({ answeredUntil }) => answeredUntil));
    this.hasDownlink = traffic.disowned.length > 0 || accounts.some(({ path }) => path.down.length > 0);
    const replies = accounts
      .values()
      .flatMap(({ down }) => down.filter(({ seen }) => seen.service === 'dns' && seen.answers));
    this.outerServers = unique(replies.filter(({ isLocal }) => !isLocal).map(({ far }) => far));
    const senders = new Set(accounts.map(({ phone }) => phone));
    const errors = traffic.bounced.filter(
      ({ source, reason, isOfTunnel }) => reason !== 'too-big' && (isOfTunnel || senders.has(source)),
    );
    this.hasErrors = sum(errors, ({ count }) => count) > 1;
    const repliedUntil = new Map<string, number>();
    for (const { how, target, lastReply } of traffic.probed)
      raise(repliedUntil, `${how} ${target}`, lastReply?.time ?? 0);
    this.searches = traffic.probed
      .filter(isInVain)
      .filter(({ how, target, unanswered }) => (repliedUntil.get(`${how} ${target}`) ?? 0) < unanswered.last.time);
    this.bounced = Map.groupBy(traffic.bounced, ({ source, destination }) => `${source} ${destination}`);
    this.disowned = Map.groupBy(traffic.disowned, ({ by, teid }) => `${by} ${teid}`);
  }

  get hasN6(): boolean {
    return this.leaving.size + this.arriving.size > 0;
  }

  /** When any session last heard from a far address, or 0. */
  heardFrom(address: string, service?: Service): number {
    return latest((service ? [service] : SERVICES).map((each) => this.lastHeard[each].get(address) ?? 0));
  }

  /** Whether a DNS server gave anyone an answer that is no failure. */
  resolves(address: string): boolean {
    return this.resolvers.has(address);
  }

  /** Whether any other far address gave an answer within a time. */
  hasOtherAnswers(address: string, start: number, end: number): boolean {
    const isWithin = ({ far, seen: { first, answers } }: Leg): boolean =>
      far !== address && answers !== undefined && [first, answers.last].some(({ time }) => time > start && time < end);
    return (
      [...this.undisturbed.keys()].some((far) => far !== address && this.answersThroughout(far, start, end)) ||
      this.accounts.some(({ down }) => down.some(isWithin))
    );
  }

  tunnelledFrom(host: string): number {
    return this.lastTunnelled.get(host) ?? 0;
  }

  /** Whether a far address answered some session all through a time. */
  answersThroughout(address: string, start: number, end: number): boolean {
    const isSpanning = ({ seen: { first, lastTime, asks } }: Leg): boolean =>
      first.time < start && lastTime > end && asks?.waiting === 1;
    return this.undisturbed.get(address)?.some(isSpanning) ?? false;
  }

  /** A phone's packets outside the tunnel, before and after NAT. */
  outFrom(phone: string): readonly Plain[] {
    return this.leaving.get(phoneAt(phone)) ?? [];
  }

  inTo(phone: string): readonly Plain[] {
    return this.arriving.get(phoneAt(phone)) ?? [];
  }

  /** Asks to an address that could not be followed through NAT, as when N6 was captured on another clock. */
  straysTo(address: string): readonly Plain[] {
    return this.strays.get(address) ?? [];
  }

  /** When such asks were last answered, or 0. */
  answerTo({ source, destination, service }: Plain): number {
    return this.strayAnswers.get(`${destination} ${source} ${service}`) ?? 0;
  }

  /** Whether a file of N6 lacks the way back, so that no silence in it means anything. */
  isOutwardOnly({ file }: { file: string }): boolean {
    return this.outwardOnly.has(file);
  }

  errorsAbout(source: string, destination: string): readonly InFile<Bounced>[] {
    return (this.bounced.size > 0 && this.bounced.get(`${source} ${destination}`)) || [];
  }

  disowning({ to, teid }: Tunnelled): readonly InFile<Disowned>[] {
    return this.disowned.get(`${to} ${teid}`) ?? [];
  }

  private hear(account: Account): void {
    for (const leg of account.down) {
      const time = account.heardOn(leg);
      const { service, answers } = leg.seen;
      raise(this.lastHeard[service], leg.far, time);
      if (service === 'dns' && answers && answers.count > answers.failures) this.resolvers.add(leg.far);
    }
    for (const leg of account.up)
      if (leg.seen.service === 'echo' && !leg.seen.asks?.lapse) add(this.undisturbed, leg.far, leg);
    const { up, down } = account.path;
    for (const tunnel of [...up, ...down]) raise(this.lastTunnelled, tunnel.from, lastTimeOf(tunnel));
  }

  /** The files with no answer at all, though N3 has some to asks that are in them. */
  private outwardOnlyAmong(plain: readonly Plain[]): Set<string> {
    if (plain.length === 0) return new Set();
    const answered = this.accounts.flatMap(({ down }) =>
      down.flatMap(({ phone, far, seen: { service, answers } }) =>
        this.outFrom(phone).filter(
          (each) => each.destination === far && each.service === service && each.first.time < (answers?.last.time ?? 0),
        ),
      ),
    );
    const backFrom = new Set(plain.flatMap(({ source, service, answers }) => (answers ? `${source} ${service}` : [])));
    const twoWay = new Set(
      plain.flatMap(({ file, destination, service }) => (backFrom.has(`${destination} ${service}`) ? file : [])),
    );
    return new Set(answered.map(({ file }) => file)).difference(twoWay);
  }

  private sortPlain(plain: readonly Plain[]): void {
    if (plain.length === 0) return;
    const phones = new Set(
      this.accounts.flatMap(({ up, down }) => [...up, ...down].map(({ phone }) => phoneAt(phone))),
    );
    phones.delete('');
    for (const each of plain) {
      const { source, destination, phone, isInward, asks } = each;
      if (phone !== undefined) {
        add(isInward ? this.arriving : this.leaving, phone, each);
        if (!isInward) this.translated.add(source);
      } else if (phones.has(phoneAt(source))) add(this.leaving, phoneAt(source), each);
      else if (phones.has(phoneAt(destination))) add(this.arriving, phoneAt(destination), each);
      else if (asks) add(this.strays, destination, each);
      else raise(this.strayAnswers, `${source} ${destination} ${each.service}`, each.answers?.last.time ?? 0);
    }
  }
}
