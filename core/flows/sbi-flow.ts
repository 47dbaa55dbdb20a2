// Follows SBI calls: whom each is about, who serves it, and how it ended.
import { type Origin, originOf } from '../capture/packet';
import { type Cause, codedCause, isCause } from '../protocols/causes';
import type { HttpAbort, HttpRequest, HttpResponse } from '../protocols/http/exchange';
import { challengeOf, withoutIdentities } from '../protocols/identities';
import { itemsOf, jsonOf, memberOf, problemOf, rawBody } from '../protocols/sbi/body';
import { operationOf, roleOfUserAgent, withoutQuery } from '../protocols/sbi/services';
import type { CallFailure } from './calls';
import type { Horizon, Seams } from './horizon';
import type { Ledger, Records } from './ledger';
import { Passing } from './passing';
import { OVERDUE_SECONDS } from './procedure';
import { Registry } from './registry';
import { Retries } from './retries';
import { Routes } from './routes';
import { parameterOf, SbiCall, sliceInQuery } from './sbi-call';
import { failProcedure, SbiProcedures } from './sbi-procedures';
import { NO_ONE } from './subscribers';
import { Subscriptions } from './subscriptions';

const IDENTITY_IN_PATH = /\/(imsi-\d{5,15}|suci-[-0-9a-f]+|\d{14,15})(?=[/?]|$)/i;
const IDENTITY_IN_BODY = /"(?:supi|supiOrSuci)"\s*:\s*"(imsi-\d{5,15}|suci-[-0-9a-f]+|\d{14,15})"/i;
const RAND = /"rand"\s*:\s*"([0-9a-f]{32})"/i;
const AMF_ACCESS = /\/amf-(non-)?3gpp-access$/;
const SESSION_ID = /"pduSessionId"\s*:\s*(\d{1,3})/;
/** Clients commonly wait 5 to 10 s. One that gives up within a second had its own reasons. */
const PATIENCE = { pending: 5, cancelled: 1 } as const;

interface Failure {
  readonly failure: CallFailure;
  readonly end?: Origin;
  readonly body?: string;
  readonly cause?: Cause;
  readonly detail?: string;
  readonly heard?: boolean;
}

export class SbiFlow {
  messages = 0;
  /** Some request's answer may lie in bytes that the capture lacks. */
  lacksAnswers = false;
  /** A client has called with the User-Agent of the library that free5GC and its forks share. */
  isFree5gc = false;
  readonly subscriptions: Subscriptions;
  /** Each NF's latest registration or heartbeat that the NRF accepted, by NF and by `NF address`. */
  readonly registered = new Map<string, Origin>();
  readonly retries = new Retries();
  private readonly routes = new Routes();
  private readonly passing = new Passing();
  private readonly registry: Registry;
  private readonly procedures: SbiProcedures;
  /** Requests whose connections went out of view, and that only the clock can judge. */
  private readonly orphans: HttpAbort[] = [];

  constructor(private readonly ledger: Ledger) {
    this.registry = new Registry(ledger);
    this.procedures = new SbiProcedures(ledger);
    this.subscriptions = new Subscriptions(ledger.subscribers);
  }

  request(request: HttpRequest): void {
    const call = this.callOf(request);
    request.tag = call;
    let body = '';
    if (call.route.isAboutInstances) this.registryRequest(request, call);
    else body = this.identify(request, call);
    call.earlierHop = this.passing.earlierHopOf(call);
    if (!isPurge(request, call)) this.procedures.request(call, body);
    this.ledger.log?.request(request, call);
  }

  response(response: HttpResponse): void {
    this.messages++;
    const { request, headers } = response;
    const { peers, log } = this.ledger;
    const call = request?.tag as SbiCall | undefined;
    const server = call?.server ?? peers.at('sbi', response.server);
    server.answered(originOf(response), request?.time ?? 0);
    server.heard(response.time);
    if (!request || !call) {
      log?.response(response, headers.status, server, call, peers.party(response.client.address, undefined));
      return;
    }
    this.passing.ended(call);
    this.retries.answered(call);
    // Where the status was lost with the header table, ProblemDetails repeats it.
    const mayHaveFailed = headers.status === undefined ? headers.location === undefined : headers.status >= 400;
    const body = mayHaveFailed || call.route.step !== 'other' ? rawBody(response) : '';
    const problem = mayHaveFailed && body !== '' ? problemOf(body) : undefined;
    const status = headers.status ?? problem?.status;
    log?.response(response, status, server, call, call.client);
    if (status === undefined || status < 400) this.succeed(request, call, response, body);
    else {
      const [cause, detail] = [codedCause('HTTP', status), problem && withoutIdentities(problem.text)];
      this.fail(this.ledger, request, { failure: 'error', end: originOf(response), body, cause, detail });
    }
  }

  abort(abort: HttpAbort): void {
    this.passing.ended(abort.request.tag as SbiCall);
    if (isRefusal(abort)) this.retries.reset(abort.request.tag as SbiCall);
    this.lacksAnswers ||= abort.reason === 'unseen';
    if (abort.origin) this.judge(this.ledger, abort, abort.origin.time);
    else if (abort.reason !== 'unseen') this.orphans.push(abort);
  }

  advance(time: number): void {
    this.passing.age();
    this.procedures.forgetBefore(time);
  }

  /**
   * The requests with no end in view. `waiting` are those on connections that are still open. A file that is missing from
   * a rotated set can take all the rest of a connection with it, and then leaves no hole in TCP to tell by.
   */
  unended(waiting: readonly HttpAbort[], seams: Seams): HttpAbort[] {
    return [...this.orphans, ...waiting].map((abort) => {
      const { request, reason, undelivered } = abort;
      const gap = reason === 'pending' && !undelivered ? seams(request) : undefined;
      const answersSince = (request.tag as SbiCall).server.lastAsked > request.time;
      return gap !== undefined && (gap >= OVERDUE_SECONDS || answersSince) ? { ...abort, reason: 'unseen' } : abort;
    });
  }

  /** `isWhole`: nothing shows that the capture drops packets. */
  settle(draft: Records, horizon: Horizon, unended: readonly HttpAbort[], isWhole: boolean): void {
    const byServer = Map.groupBy(unended, ({ request }) => (request.tag as SbiCall).server);
    for (const [server, own] of byServer) {
      // Nobody has timed out on it, so only a server that says nothing to anyone, again and again, is silent.
      const mayBeAnswered = ({ request, reason, undelivered }: HttpAbort): boolean =>
        reason === 'pending' && !undelivered && (own.length === 1 || server.lastAsked > request.time);
      for (const abort of own)
        if (isWhole || !mayBeAnswered(abort)) this.judge(draft, abort, horizon(abort.request.file, abort.request.time));
    }
  }

  missHeartbeats(draft: Records, horizon: Horizon): void {
    this.registry.settle(draft, horizon);
  }

  /** `time` is when the request was given up, or last known to wait. */
  private judge(records: Records, abort: HttpAbort, time: number): void {
    const { request, reason, undelivered, origin: end } = abort;
    if (reason === 'unseen') return;
    if (undelivered || isRefusal(abort))
      this.fail(records, request, { failure: undelivered ? 'undelivered' : 'refused', end });
    else if (time - request.time >= (end ? PATIENCE.cancelled : PATIENCE.pending))
      this.fail(records, request, { failure: 'unanswered', end, heard: abort.spokeSince });
  }

  private callOf(request: HttpRequest): SbiCall {
    const { peers } = this.ledger;
    const { path = '', userAgent, targetApiRoot, discoveryTarget } = request.headers;
    const route = this.routes.of(path);
    const server = peers.at('sbi', request.server);
    const client = peers.party(request.client.address, roleOfUserAgent(userAgent) ?? route.consumer);
    client.heard(request.time);
    this.isFree5gc ||= userAgent === 'OpenAPI-Generator/1.0.0/go';
    if (route.service?.role === 'sepp') server.shown = 'sepp';
    else if (targetApiRoot !== undefined || discoveryTarget !== undefined) server.shown ??= 'scp';
    if (route.service && !route.isCallback) server.served.add(route.service.role);
    return new SbiCall(++this.messages, originOf(request), client, request.client, server, path, route, targetApiRoot);
  }

  /** Finds whom a call is about. Gives its body, if that had to be read. */
  private identify(request: HttpRequest, call: SbiCall): string {
    const { subscribers } = this.ledger;
    const { step } = call.route;
    const named = IDENTITY_IN_PATH.exec(call.path)?.[1];
    if (named) call.subscriber = subscribers.named(named, request.time);
    else this.findResource(call);
    const isAboutSession = step === 'create-session' || step === 'transfer';
    const body = isAboutSession || call.subscriber === NO_ONE ? rawBody(request) : '';
    const inBody = call.subscriber === NO_ONE ? IDENTITY_IN_BODY.exec(body)?.[1] : undefined;
    if (inBody) call.subscriber = subscribers.named(inBody, request.time);
    if (isAboutSession) call.sessionId = Number(SESSION_ID.exec(body)?.[1] ?? 0) & 255;
    return body;
  }

  private registryRequest(request: HttpRequest, { route: { step }, path, origin }: SbiCall): void {
    const { method, userAgent } = request.headers;
    if (step === 'profile') {
      this.registry.profileRequest(
        withoutQuery(path),
        method,
        rawBody(request),
        roleOfUserAgent(userAgent),
        request.client.address,
        request.server.address,
        origin,
      );
    } else if (step !== 'discover') this.registry.profiles(rawBody(request), origin);
  }

  /** A resource is named by its own path, or by that and one more segment, such as `/modify`. */
  private findResource(call: SbiCall): void {
    const { resources } = call.server;
    if (resources.size === 0) return;
    const resource = resources.has(call.path) ? call.path : call.path.slice(0, call.path.lastIndexOf('/'));
    call.subscriber = resources.get(resource) ?? NO_ONE;
    if (call.subscriber !== NO_ONE) call.resource = resource;
  }

  private succeed(request: HttpRequest, call: SbiCall, response: HttpResponse, body: string): void {
    const { subscriber, route, server } = call;
    const { step } = route;
    if (step === 'discover' || step === 'profile') this.registryResponse(request, call, response, body);
    if (subscriber === NO_ONE) return;
    server.latencies.push(response.time - request.time);
    const { location } = response.headers;
    if (location !== undefined && !IDENTITY_IN_PATH.test(call.path)) server.resources.set(pathOf(location), subscriber);
    else if (call.resource && (request.headers.method === 'DELETE' || route.endsResource))
      server.resources.delete(call.resource);
    if (step === 'other') return;
    const origin = originOf(response);
    if (step === 'subscription') this.subscriptions.add(subscriber, body, origin);
    if (step === 'authenticate' || step === 'vector' || step === 'confirm') {
      const { subscribers } = this.ledger;
      const [supi, rand] = [IDENTITY_IN_BODY.exec(body)?.[1], RAND.exec(body)?.[1]];
      if (supi) subscribers.merge(subscribers.named(supi, origin.time), subscriber);
      if (rand) subscribers.assignChallenge(challengeOf(Buffer.from(rand, 'hex'), 0), subscriber);
    }
    this.procedures.succeeded(call, body, origin);
  }

  private registryResponse(request: HttpRequest, call: SbiCall, response: HttpResponse, body: string): void {
    const [origin, { step }] = [originOf(response), call.route];
    const isOwnProfile = step === 'profile' && !['GET', 'DELETE'].includes(request.headers.method ?? '');
    const owner = isOwnProfile ? this.registry.ownerOf(withoutQuery(call.path)) : undefined;
    if (owner) this.registered.set(owner, origin).set(`${owner} ${request.client.address}`, origin);
    if (body === '') return;
    this.registry.profiles(body, origin);
    const json = step === 'discover' ? jsonOf(body) : undefined;
    if (json !== undefined && itemsOf(memberOf(json, 'nfInstances')).length === 0)
      this.fail(this.ledger, request, { failure: 'not-discovered', end: origin });
  }

  private callerOf({ headers }: HttpRequest, { route, path, client }: SbiCall): string | undefined {
    if (route.step === 'discover') return parameterOf(path, 'requester-nf-type')?.toLowerCase();
    if (route.step === 'profile' && headers.method !== 'GET') return this.registry.ownerOf(withoutQuery(path));
    return client.shown;
  }

  private fail(records: Records, request: HttpRequest, failed: Failure): void {
    const { failure, end, body = '', cause, detail, heard } = failed;
    const call = request.tag as SbiCall;
    const { path, route, server } = call;
    const { method } = request.headers;
    const isDraft = records !== this.ledger;
    const procedure = call.procedure && isDraft ? records.procedures.at(call.procedure.row) : call.procedure;
    if (procedure) failProcedure(procedure, call, body, failure === 'error' ? end : undefined, cause);
    const nothingFound = failure === 'not-discovered' || (route.step === 'discover' && isCause(cause, 'HTTP', 404));
    const session = route.step === 'create-session' ? procedure : undefined;
    records.failedCalls.add({
      plane: 'sbi',
      failure: nothingFound ? 'not-discovered' : failure,
      client: request.client.address,
      server,
      request: call.origin,
      end,
      operation: operationOf(method, route.template),
      step: route.step,
      caller: this.callerOf(request, call),
      callee: nothingFound ? targetOf(path) : route.isCallback ? undefined : route.service?.role,
      subscriber: call.subscriber,
      cause: nothingFound ? undefined : cause,
      detail,
      slice: sliceInQuery(path) ?? session?.slice,
      dnn: parameterOf(path, 'dnn')?.toLowerCase() ?? session?.dnn,
      heard,
      incidental: method === 'DELETE' || route.isIncidental || isPurge(request, call),
      hop: call.hop,
      earlierHop: call.earlierHop?.hop,
      port: request.client.port,
      stream: request.stream,
      handle: call.resource,
    });
  }
}

/** An AMF changes its registration at the UDM to mark a UE as gone (TS 29.503, clause 5.3.2.4). */
function isPurge({ headers }: HttpRequest, { route }: SbiCall): boolean {
  return headers.method === 'PATCH' && AMF_ACCESS.test(route.template);
}

function isRefusal({ reason }: HttpAbort): boolean {
  return reason === 'reset' || reason === 'closed' || reason === 'refused';
}

function targetOf(path: string): string | undefined {
  const target = parameterOf(path, 'target-nf-type')?.toLowerCase();
  return target && /^[a-z0-9_]{2,12}$/.test(target) ? target : undefined;
}

function pathOf(uri: string): string {
  return uri.startsWith('/') ? uri : uri.slice(uri.indexOf('/', uri.indexOf('//') + 2));
}
