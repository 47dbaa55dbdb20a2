import type { CaptureSummary } from '../capture/capture-set';
import type { Origin, Packet } from '../capture/packet';
import { Keyring } from '../keys/keyring';
import { type DecodeResult, Decoder } from '../protocols/decoder';
import type { HttpAbort } from '../protocols/http/exchange';
import type { Plane } from '../protocols/messages';
import type { N2Audit } from '../protocols/ngap/n2-audit';
import { supiBehind } from '../protocols/sucis';
import type { HandshakeFailure, TlsEvent } from '../protocols/tls/events';
import type { CaptureWriter } from '../trace/captures/writer';
import type { FailedCall, Happening } from './calls';
import { callsAmong, failedConnection, foldHops } from './hops';
import { type Horizon, horizonOf, type Seams, seamsOf } from './horizon';
import { Instances } from './instances';
import { Ledger, type Records } from './ledger';
import { hideMissed } from './misses';
import { N2Flow, type Offer } from './n2-flow';
import { N4Flow } from './n4-flow';
import type { Occurrences } from './occurrences';
import { allTrafficOf, type Recording, type Traffic, trafficByRecording } from './paths';
import type { Peers } from './peers';
import { SbiFlow } from './sbi-flow';
import type { Sessions } from './sessions';
import type { Subscribers } from './subscribers';
import type { Subscriptions } from './subscriptions';
import { type JudgedHandshakes, TlsFlow } from './tls-flow';
import { Procedures } from './views';

/** How often the followers let go of what is over. */
const TICK_SECONDS = 10;
/** Clocks of two hosts may be this many ticks apart, and a challenge still joins what each of them captured. */
const CHALLENGE_TICKS = 30;

/** Everything that a set of captures says, joined across the three planes. It holds until the next packet is pushed. */
export interface Flows extends DecodeResult {
  readonly messages: Readonly<Record<Plane, number>>;
  readonly procedures: Procedures;
  /** In order of time. */
  readonly failedCalls: Occurrences<FailedCall>;
  readonly happenings: Occurrences<Happening>;
  readonly offers: readonly Offer[];
  /** Those of TLS that failed. */
  readonly handshakes: readonly JudgedHandshakes[];
  readonly tlsResets: number;
  readonly tlsPorts: ReadonlySet<number>;
  readonly peers: Peers;
  readonly instances: Instances;
  readonly subscribers: Subscribers;
  readonly sessions: Sessions;
  readonly traffic: Traffic;
  readonly recordings: readonly Recording[];
  readonly subscriptions: Subscriptions;
  readonly registered: ReadonlyMap<string, Origin>;
  readonly isFree5gc: boolean;
  /** The SBI calls that were cut off, sent again at once and answered. */
  readonly retried: ReadonlySet<number>;
  readonly horizon: Horizon;
  readonly quality: Quality;
}

/** The defects of the captures themselves, beside their `losses`. */
export interface Quality {
  readonly n2: N2Audit;
  /** No answer on SBI is known to be missing. */
  readonly isSbiWhole: boolean;
  /** Some of SBI is read, and TLS hides some more. */
  readonly isSbiPartlyHidden: boolean;
  /** Packets that were captured twice. */
  readonly copies: number;
  /** By file, the seconds that were taken off its clock. */
  readonly skews: ReadonlyMap<string, number>;
}

/** Follows packets as they come. It reads no file and no clock: its caller passes in both packets and time. */
export class Follower {
  private readonly ledger: Ledger;
  private readonly decoder: Decoder;
  private readonly n2: N2Flow;
  private readonly n4: N4Flow;
  private readonly sbi: SbiFlow;
  private readonly tls: TlsFlow;
  private now = 0;
  private nextTick = 0;
  private ticks = 0;
  private isOver = false;

  /** With a `writer`, every message also goes into a trace. */
  constructor(
    private readonly writer?: CaptureWriter,
    keys = new Keyring(),
  ) {
    const ledger = new Ledger(writer, (suci) => supiBehind(suci, keys, this.decoder.losses.secrecy));
    this.tls = new TlsFlow(ledger);
    const [n2, n4, sbi] = [new N2Flow(ledger), new N4Flow(ledger), new SbiFlow(ledger)];
    [this.ledger, this.n2, this.n4, this.sbi] = [ledger, n2, n4, sbi];
    this.decoder = new Decoder(
      {
        ngap: (message) => n2.message(message),
        associationEnded: (end) => n2.ended(end),
        pfcp: (message) => n4.message(message),
        request: (request) => sbi.request(request),
        response: (response) => sbi.response(response),
        abort: (abort) => sbi.abort(abort),
        connectFailed: (failure) => n4.isRefuted(failure) || ledger.failedConnections.add(failedConnection(failure)),
        connecting: (client, server, origin) => ledger.peers.connecting(client.address, server.address, origin),
        tls: (event) => this.tls.event(event),
        isPhone: (address) => ledger.sessions.hasAddress(address),
      },
      keys,
      writer,
    );
  }

  push(packet: Packet): void {
    this.advance(packet.time);
    this.writer?.before(packet);
    const nature = this.decoder.push(packet);
    this.writer?.after(packet, nature);
  }

  /** Says that the recording has run until `time`, with nothing more to show. */
  advance(time: number): void {
    if (time > this.now) this.now = time;
    if (time < this.nextTick) return;
    this.nextTick = time + TICK_SECONDS;
    this.n2.advance();
    this.sbi.advance(time);
    if (++this.ticks % CHALLENGE_TICKS === 0) this.ledger.subscribers.forgetOldChallenges();
  }

  /** Says that packets which are missing so far are not coming, so that the messages behind them are read. */
  flush(): void {
    this.decoder.flush();
  }

  /** What would be concluded if nothing more came. Taking one changes nothing. `captures` are the files so far. */
  snapshot(read: readonly CaptureSummary[], skews: Quality['skews'] = new Map()): Flows {
    const captures = read
      .map((each) => onCommonClock(each, skews.get(each.name) ?? 0))
      .map((each) => ({ ...each, goesOn: this.decoder.runsThrough(each.start) }));
    const audit = this.decoder.auditN2(this.now);
    const { n2, n4, sbi } = this;
    const { peers, subscribers, sessions } = this.ledger;
    const horizon = horizonOf(captures, this.now);
    const { procedures, failedCalls, failedConnections, happenings, isSbiWhole } = this.settle(
      horizon,
      seamsOf(captures),
      audit,
    );
    peers.settle();
    const recordings = trafficByRecording(captures, sessions);
    for (const call of callsAmong(failedConnections, peers)) failedCalls.add(call);
    return {
      captures,
      losses: this.decoder.losses,
      messages: { n2: n2.messages, n4: n4.messages, sbi: sbi.messages },
      procedures: new Procedures(procedures, subscribers),
      failedCalls: foldHops(failedCalls, peers),
      happenings,
      offers: n2.offers,
      handshakes: this.tls.judged(),
      tlsResets: this.tls.resets,
      tlsPorts: this.tls.ports,
      peers,
      instances: new Instances(peers),
      subscribers,
      sessions,
      traffic: allTrafficOf(recordings),
      recordings,
      subscriptions: sbi.subscriptions,
      registered: sbi.registered,
      isFree5gc: sbi.isFree5gc,
      retried: sbi.retries.made,
      horizon,
      quality: { n2: audit, isSbiWhole, isSbiPartlyHidden: this.isSbiPartlyHidden, copies: this.decoder.copies, skews },
    };
  }

  /** The last snapshot. */
  finish(read: readonly CaptureSummary[], skews: Quality['skews']): Flows {
    this.flush();
    this.isOver = true;
    const flows = this.snapshot(read, skews);
    this.ledger.close();
    return flows;
  }

  /** A host has other TLS too, so only that on a port of SBI counts. */
  private get isSbiPartlyHidden(): boolean {
    const ports = new Set(
      this.ledger.peers.all().flatMap(({ plane, endpoint }) => (plane === 'sbi' ? endpoint.port : [])),
    );
    return (
      this.sbi.messages > 0 &&
      this.decoder.losses.secrecy.hiddenTls.values().some(({ server }) => ports.has(server.port))
    );
  }

  private settle(horizon: Horizon, seams: Seams, audit: N2Audit): Records & Pick<Quality, 'isSbiWhole'> {
    const draft = this.ledger.draft(this.isOver);
    const waiting: HttpAbort[] = [];
    const hellos: TlsEvent<HandshakeFailure>[] = [];
    this.decoder.tellUnanswered({
      tls: ({ sign, ...event }) => sign.kind === 'failed' && hellos.push({ ...event, sign }),
      abort: (abort) => waiting.push(abort),
      connectFailed: (failure) => draft.failedConnections.add(failedConnection(failure)),
    });
    const unended = this.sbi.unended(waiting, seams);
    this.n2.settle(draft);
    this.tls.settle(draft, horizon, hellos);
    // A call that seems to be missing may be in a connection that the key log lacks.
    const isSbiWhole =
      !this.isSbiPartlyHidden &&
      !this.decoder.losses.gaps &&
      !this.sbi.lacksAnswers &&
      unended.every(({ reason }) => reason !== 'unseen');
    const isWhole = isSbiWhole && audit.missed.length === 0;
    this.sbi.settle(draft, horizon, unended, isWhole);
    this.n4.settle(draft, horizon, isWhole);
    // In a capture that drops packets, a missing heartbeat proves nothing.
    if (isSbiWhole) this.sbi.missHeartbeats(draft, horizon);
    // N4 has a timer of its own, which knows about captures of one direction.
    for (const row of draft.procedures.where(({ outcome, plane }) => outcome === 'open' && plane !== 'n4')) {
      const procedure = draft.procedures.at(row);
      procedure.expire(horizon(procedure.last.file, procedure.last.time), procedure.plane === 'n2' || isSbiWhole);
    }
    hideMissed(draft.procedures, audit);
    return { ...draft, isSbiWhole };
  }
}

export const onCommonClock = (capture: CaptureSummary, skew: number): CaptureSummary => ({
  ...capture,
  start: capture.start - skew,
  end: capture.end - skew,
});
