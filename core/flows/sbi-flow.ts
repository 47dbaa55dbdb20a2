// Follows SBI calls: whom each is about, who serves it, and how it ended.
import { type Origin, originOf } from '../capture/packet';
import type { HttpAbort, HttpRequest, HttpResponse } from '../protocols/http/exchange';
import { itemsOf, jsonOf, memberOf, problemOf, rawBody } from '../protocols/sbi/body';
import { operationOf, roleOfUserAgent, serviceOf } from '../protocols/sbi/services';
import type { CallFailure, FailedCall } from './calls';
import type { Horizon, Ledger } from './ledger';
import { consumerOf } from './nf';
import type { Cause } from './procedure';
import { Registry } from './registry';
import { parameterOf, type SbiCall, sliceInQuery, stepOf } from './sbi-call';
import { SbiProcedures } from './sbi-procedures';
import { Subscriptions } from './subscriptions';

const IDENTITY_IN_PATH = /\/(imsi-\d{5,15}|suci-[-0-9a-f]+|\d{14,15})(?=[/?]|$)/i;
const IDENTITY_IN_BODY = /"(?:supi|supiOrSuci)"\s*:\s*"(imsi-\d{5,15}|suci-[-0-9a-f]+|\d{14,15})"/i;
const RAND = /"rand"\s*:\s*"([0-9a-f]{32})"/i;
const INCIDENTAL = /callback|notif|subscriptions|\/(release|delete|auth-events|authentication-status)(\/|$)/i;
/** Clients commonly wait 5 to 10 s. One that gives up within a second had its own reasons. */
const PATIENCE = { pending: 5, cancelled: 1 } as const;

export class SbiFlow {
  messages = 0;
  readonly subscriptions = new Subscriptions();
  /** Each NF's latest registration or heartbeat that the NRF accepted, by NF and by `NF address`. */
  readonly registered = new Map<string, Origin>();
  private readonly registry: Registry;
  private readonly procedures: SbiProcedures;
  private readonly pending: HttpAbort[] = [];

  constructor(private readonly ledger: Ledger) {
    this.registry = new Registry(ledger);
    this.procedures = new SbiProcedures(ledger);
  }

  request(request: HttpRequest): void {
    this.messages++;
    const { headers } = request;
    const path = headers.path ?? '';
    const server = this.ledger.peers.at('sbi', request.server);
    const service = serviceOf(path);
    const step = stepOf(service, path);
    const call: SbiCall = {
      origin: originOf(request),
      server,
      path,
      service,
      step,
      subscriber: undefined,
      resource: undefined,
      procedure: undefined,
    };
    request.tag = call;

    if (service?.role === 'sepp') server.declared = 'sepp';
    else if (headers.targetApiRoot !== undefined || headers.discoveryTarget !== undefined) server.declared ??= 'scp';
    if (service && step !== 'status-notice' && !(step === 'other' && /notif/i.test(path)))
      server.served.add(service.role);

    if (service?.role === 'nrf' || /nf-?status/i.test(path)) {
      this.registryRequest(request, call);
      return;
    }
    const named = IDENTITY_IN_PATH.exec(path)?.[1];
    if (named) call.subscriber = this.ledger.subscribers.named(named);
    else this.findResource(call);
    const needsBody = step === 'create-session' || step === 'transfer' || !call.subscriber;
    const body = needsBody ? rawBody(request) : '';
    const inBody = call.subscriber ? undefined : IDENTITY_IN_BODY.exec(body)?.[1];
    if (inBody) call.subscriber = this.ledger.subscribers.named(inBody);
    this.procedures.request(call, body);
  }

  response(response: HttpResponse): void {
    this.messages++;
    const { request, headers } = response;
    if (!request) {
      this.ledger.peers.at('sbi', response.server).answered(response, 0);
      return;
    }
    const call = request.tag as SbiCall;
    call.server.answered(response, request.time);
    // Where the status was lost with the header table, ProblemDetails repeats it.
    const mayHaveFailed = headers.status === undefined ? headers.location === undefined : headers.status >= 400;
    const body = mayHaveFailed || call.step !== 'other' ? rawBody(response) : '';
    const problem = mayHaveFailed && body !== '' ? problemOf(body) : undefined;
    const status = headers.status ?? problem?.status ?? 0;
    if (status >= 400) this.fail(request, 'error', originOf(response), body, `HTTP ${status}`, problem?.text);
    else this.succeed(request, call, response, body);
  }

  abort(abort: HttpAbort): void {
    const { request, reason, undelivered, origin } = abort;
    if (reason === 'unseen') return;
    if (undelivered) this.fail(request, 'undelivered', origin);
    else if (reason === 'reset' || reason === 'closed' || reason === 'refused') this.fail(request, 'refused', origin);
    else if (!origin) this.pending.push(abort);
    else if (origin.time - request.time >= PATIENCE.cancelled) this.fail(request, 'unanswered', origin);
  }

  finish(horizon: Horizon): void {
    for (const { request } of this.pending) {
      if (horizon(request.file) - request.time >= PATIENCE.pending) this.fail(request, 'unanswered', undefined);
    }
    this.registry.finish(horizon);
    this.procedures.finish(horizon);
  }

  private registryRequest(request: HttpRequest, { step, path, origin }: SbiCall): void {
    const { method, userAgent } = request.headers;
    if (step === 'profile') {
      this.registry.profileRequest(
        path,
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
    call.subscriber = resources.get(resource);
    if (call.subscriber) call.resource = resource;
  }

  private succeed(request: HttpRequest, call: SbiCall, response: HttpResponse, body: string): void {
    const { subscriber, step, server } = call;
    if (step === 'discover' || step === 'profile') this.registryResponse(request, call, response, body);
    if (!subscriber) return;
    server.latencies.push(response.time - request.time);
    const { location } = response.headers;
    if (location !== undefined && !IDENTITY_IN_PATH.test(call.path)) server.resources.set(pathOf(location), subscriber);
    else if (call.resource && (request.headers.method === 'DELETE' || /\/(release|delete)$/.test(call.path))) {
      server.resources.delete(call.resource);
    }
    if (step === 'other') return;
    const origin = originOf(response);
    if (step === 'subscription') this.subscriptions.add(subscriber, body, origin);
    if (step === 'authenticate' || step === 'vector' || step === 'confirm') {
      const [supi, rand] = [IDENTITY_IN_BODY.exec(body)?.[1], RAND.exec(body)?.[1]];
      if (supi) this.ledger.subscribers.named(supi).merge(subscriber);
      if (rand) this.ledger.subscribers.assign(`rand ${rand.toLowerCase()}`, subscriber);
    }
    this.procedures.succeeded(call, body, origin);
  }

  private registryResponse(request: HttpRequest, call: SbiCall, response: HttpResponse, body: string): void {
    const origin = originOf(response);
    const isOwnProfile = call.step === 'profile' && !['GET', 'DELETE'].includes(request.headers.method ?? '');
    const owner = isOwnProfile ? this.registry.ownerOf(call.path) : undefined;
    if (owner) this.registered.set(owner, origin).set(`${owner} ${request.client.address}`, origin);
    if (body === '') return;
    this.registry.profiles(body, origin);
    if (call.step !== 'discover') return;
    const json = jsonOf(body);
    if (json === undefined) return;
    if (itemsOf(memberOf(json, 'nfInstances')).length === 0) this.fail(request, 'not-discovered', origin);
  }

  private callerOf({ headers }: HttpRequest, { step, path, service }: SbiCall): string | undefined {
    if (step === 'discover') return parameterOf(path, 'requester-nf-type')?.toLowerCase();
    if (step === 'profile' && headers.method !== 'GET') return this.registry.ownerOf(path);
    return roleOfUserAgent(headers.userAgent) ?? consumerOf(service?.name, path);
  }

  private fail(
    request: HttpRequest,
    failure: CallFailure,
    end: Origin | undefined,
    body = '',
    cause?: Cause,
    detail?: string,
  ): void {
    const call = request.tag as SbiCall;
    const { path, step, service, server, procedure } = call;
    const { method } = request.headers;
    this.procedures.failed(call, body, failure === 'error' ? end : undefined, cause);
    const nothingFound = failure === 'not-discovered' || (step === 'discover' && cause === 'HTTP 404');
    const isCallback = step === 'status-notice' || /notif/i.test(path);
    const failed: FailedCall = {
      plane: 'sbi',
      failure: nothingFound ? 'not-discovered' : failure,
      client: request.client,
      server,
      request: call.origin,
      end,
      operation: operationOf(method, request.headers.path),
      path,
      step,
      caller: this.callerOf(request, call),
      callee: nothingFound ? targetOf(path) : isCallback ? undefined : service?.role,
      subscriber: call.subscriber,
      cause: nothingFound ? undefined : cause,
      detail,
      slice: sliceInQuery(path) ?? (step === 'create-session' ? procedure?.slice : undefined),
      dnn: parameterOf(path, 'dnn')?.toLowerCase() ?? (step === 'create-session' ? procedure?.dnn : undefined),
      keys: {
        stream: `${request.client.address}:${request.client.port}/${request.stream}`,
        ...(call.resource && { context: call.resource }),
      },
      incidental: method === 'DELETE' || INCIDENTAL.test(path.replace(/\?.*/s, '')),
    };
    this.ledger.failedCalls.push(failed);
  }
}

export function ownerOf({ tag }: HttpRequest): SbiCall['subscriber'] {
  return (tag as SbiCall).subscriber;
}

function targetOf(path: string): string | undefined {
  const target = parameterOf(path, 'target-nf-type')?.toLowerCase();
  return target && /^[a-z0-9_]{2,12}$/.test(target) ? target : undefined;
}

function pathOf(uri: string): string {
  return uri.startsWith('/') ? uri : uri.slice(uri.indexOf('/', uri.indexOf('//') + 2));
}
