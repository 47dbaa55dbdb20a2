// One subscriber's messages on all three planes, between NFs by name.
import type { Origin } from '../capture/packet';
import type { Flows } from '../flows/flows';
import { isRelay } from '../flows/hops';
import { consumerOf } from '../flows/nf';
import type { HttpRequest, HttpResponse } from '../protocols/http/exchange';
import { tmsiOf } from '../protocols/identities';
import type { NgapMessage, PfcpMessage } from '../protocols/messages';
import { MM, SM } from '../protocols/nas/names';
import type { NasMessage } from '../protocols/nas/nas';
import { ngapName } from '../protocols/ngap/procedures';
import { FIRST_REJECTION } from '../protocols/pfcp/names';
import { nasOf, problemOf, rawBody } from '../protocols/sbi/body';
import { operationOf, roleOfUserAgent, serviceOf } from '../protocols/sbi/services';
import { printable, unique } from '../wording';
import type { Ladder, Rung } from './exhibits';
import type { Facts } from './facts';

const MOST = { failed: 12, healthy: 2, rungs: 240 } as const;
/** A long history is picked up this long before the subscriber's first trouble. */
const LEAD_SECONDS = 60;
const REFUSALS: readonly number[] = [
  MM.authenticationReject,
  MM.authenticationFailure,
  MM.registrationReject,
  MM.serviceReject,
  MM.securityModeReject,
  MM.status,
  SM.establishmentReject,
];

interface Climb {
  readonly ladder: Ladder;
  readonly from: number;
  /** Hops to an SCP, which are dropped if the SCP is seen to pass them on. */
  readonly relayed: Map<string, Rung[]>;
  readonly dropped: Set<Rung>;
}

export class Ladders {
  private readonly climbs = new Map<string | undefined, Climb>();
  private readonly unanswered: Set<string>;
  private readonly requests = new WeakMap<HttpRequest, { rung: Rung; hop: Rung[] }>();

  constructor(
    private readonly flows: Flows,
    { evidence, cohorts }: Facts,
  ) {
    const firsts = (signal: string): [string, number][] =>
      evidence
        .filter((item) => item.source === 'pcap' && item.signal === signal)
        .flatMap(({ shares }) =>
          shares.flatMap(({ cohort, start }) =>
            (cohorts[cohort]?.sample ?? []).map((name): [string, number] => [name, start]),
          ),
        );
    const failed = new Map(firsts('failed').reverse());
    const healthy = new Map(
      firsts('completed')
        .filter(([name]) => !failed.has(name))
        .reverse(),
    );
    // One subscriber of each kind of failure comes before a second of any.
    const leaders = evidence
      .filter(({ signal }) => signal === 'failed')
      .flatMap(({ shares: [first] }) => cohorts[first?.cohort ?? -1]?.sample[0] ?? []);
    const chosen = [
      ...unique([...leaders, ...[...failed.keys()].sort()])
        .filter((name) => failed.has(name))
        .slice(0, MOST.failed),
      ...[...healthy.keys()].sort().slice(0, MOST.healthy),
    ];
    const revealed = [...flows.subscribers.revealed()];
    for (const subscriber of chosen) {
      const identities = revealed
        .filter(([, supi]) => supi === subscriber)
        .map(([identity]) => identity)
        .slice(0, 4);
      const ladder = { subscriber, identities, failed: failed.has(subscriber), rungs: [], omitted: 0 };
      this.climbs.set(subscriber, {
        ladder,
        from: (failed.get(subscriber) ?? healthy.get(subscriber) ?? 0) - LEAD_SECONDS,
        relayed: new Map(),
        dropped: new Set(),
      });
    }
    const silences = [
      ...flows.failedCalls
        .filter(({ failure }) => failure !== 'error' && failure !== 'not-discovered')
        .flatMap(({ request, via }) => [request, via]),
      ...flows.procedures
        .filter(({ outcome, plane }) => outcome === 'unanswered' && plane === 'n2')
        .map(({ last }) => last),
    ];
    this.unanswered = new Set(silences.flatMap((origin) => (origin ? `${origin.frame} ${origin.file}` : [])));
  }

  /** These are true if the message is on a ladder. */
  ngap(ordinal: number, message: NgapMessage): boolean {
    const climb = this.climbOf(ordinal, message);
    if (!climb) return false;
    const { pdu, fromAmf } = message;
    const inner = pdu.nas.findLast(({ type, depth }) => depth === 0 || type >= SM.establishmentRequest);
    const refused =
      pdu.kind === 'unsuccessful' ||
      pdu.nas.some(
        ({ type, cause }) => REFUSALS.includes(type) || (type === MM.downlinkTransport && cause !== undefined),
      );
    const name = ngapName(pdu.procedureCode, pdu.kind);
    const label = inner
      ? withCause(inner, pdu.nas)
      : `${name}${pdu.cipheredBytes > 0 ? ' (ciphered NAS)' : pdu.cause ? ` (${pdu.cause.name})` : ''}`;
    for (const { identity } of pdu.nas) {
      const tmsi = identity?.tmsi === undefined ? [] : [tmsiOf(identity.tmsi)];
      climb.ladder.identities = unique([...climb.ladder.identities, ...tmsi]).slice(0, 8);
    }
    this.add(
      climb,
      message,
      'n2',
      fromAmf ? 'amf' : 'gnb',
      fromAmf ? 'gnb' : 'amf',
      label,
      refused ? 'refusal' : pdu.kind === 'initiating' ? 'request' : 'answer',
    );
    return true;
  }

  pfcp(ordinal: number, message: PfcpMessage): boolean {
    const climb = this.climbOf(ordinal, message);
    if (!climb) return false;
    const { pdu, source, destination } = message;
    const [from, to] = [source, destination].map(
      (end) => this.flows.peers.find('n4', end)?.declared ?? end.address,
    ) as [string, string];
    const refused = (pdu.cause ?? 0) >= FIRST_REJECTION;
    const transaction = `${source.address} ${pdu.type} ${pdu.sequence}`;
    // Every retransmission of a request that went unanswered did too.
    if (this.unanswered.has(transaction)) this.unanswered.add(`${message.frame} ${message.file}`);
    else if (this.unanswered.has(`${message.frame} ${message.file}`)) this.unanswered.add(transaction);
    this.add(
      climb,
      message,
      'n4',
      from,
      to,
      `${pdu.name.replace('PFCP ', '')}${refused ? ` (cause ${pdu.cause})` : ''}`,
      refused ? 'refusal' : pdu.isRequest ? 'request' : 'answer',
    );
    return true;
  }

  request(ordinal: number, request: HttpRequest): boolean {
    const climb = this.climbOf(ordinal, request);
    if (!climb) return false;
    const { method, path = '', userAgent } = request.headers;
    const { peers } = this.flows;
    const service = serviceOf(path);
    const server = peers.find('sbi', request.server)?.declared ?? service?.role ?? request.server.address;
    const key = path.replace(/\?.*/s, '');
    const outer = isRelay(server) ? undefined : climb.relayed.get(key);
    const from =
      outer?.[0]?.from ??
      roleOfUserAgent(userAgent) ??
      consumerOf(service?.name, path) ??
      peers.roleAt(request.client.address) ??
      request.client.address;
    const [nas] = nasOf(rawBody(request));
    const resource = operationOf(undefined, path)
      .split('/')
      .findLast((part) => part !== '{id}');
    const rung = this.add(
      climb,
      request,
      'sbi',
      from,
      server,
      [method, resource, nas && `· ${withCause(nas, [nas])}`].filter(Boolean).join(' '),
      nas && REFUSALS.includes(nas.type) ? 'refusal' : 'request',
    );
    const hop = [rung];
    this.requests.set(request, { rung, hop });
    if (isRelay(server)) climb.relayed.set(key, hop);
    else climb.relayed.delete(key);
    for (const each of outer ?? []) climb.dropped.add(each);
    return true;
  }

  response(ordinal: number, response: HttpResponse): boolean {
    const climb = this.climbOf(ordinal, response);
    const asked = response.request && this.requests.get(response.request);
    if (!climb || !asked || climb.dropped.has(asked.rung)) return false;
    const status = response.headers.status ?? problemOf(rawBody(response))?.status;
    const label = status === undefined ? 'Answer (status not in the capture)' : `${status}`;
    asked.hop.push(
      this.add(
        climb,
        response,
        'sbi',
        asked.rung.to,
        asked.rung.from,
        label,
        (status ?? 0) >= 400 ? 'refusal' : 'answer',
      ),
    );
    return true;
  }

  finish(): Ladder[] {
    return [...this.climbs.values()].map(({ ladder, dropped }) => ({
      ...ladder,
      rungs: ladder.rungs.filter((rung) => !dropped.has(rung)).sort((a, b) => a.time - b.time),
    }));
  }

  private climbOf(ordinal: number, { time }: Origin): Climb | undefined {
    const climb = this.climbs.get(this.flows.owners[ordinal]?.name);
    if (!climb || time < climb.from) return undefined;
    if (climb.ladder.rungs.length - climb.dropped.size < MOST.rungs) return climb;
    climb.ladder.omitted++;
    return undefined;
  }

  private add(
    { ladder }: Climb,
    { file, frame, time }: Origin,
    plane: Rung['plane'],
    from: string,
    to: string,
    label: string,
    mark: Rung['mark'],
  ): Rung {
    const rung = {
      file,
      frame,
      time,
      plane,
      from,
      to,
      label: printable(label),
      mark: mark === 'request' && this.unanswered.has(`${frame} ${file}`) ? 'unanswered' : mark,
    } as const;
    ladder.rungs.push(rung);
    return rung;
  }
}

function withCause({ name }: NasMessage, all: readonly NasMessage[]): string {
  const cause = all.findLast((each) => each.cause !== undefined)?.cause;
  return `${name}${cause === undefined ? '' : ` (cause ${cause})`}`;
}
