// Registrations and sessions as SBI shows them (TS 23.502, clauses 4.2.2.2 and 4.3.2.2), for when N2 is absent or ciphered.
import type { Origin } from '../capture/packet';
import { type Cause, nasCause } from '../protocols/causes';
import { SM } from '../protocols/nas/names';
import { nasOf } from '../protocols/sbi/body';
import type { Ledger } from './ledger';
import type { Procedure } from './procedure';
import { type SbiCall, sliceInText } from './sbi-call';
import { NO_ONE, type Subscriber } from './subscribers';

/** Calls for one subscriber that lie further apart than this belong to different attempts. */
const ATTEMPT_SECONDS = 12;
/** By now the UE has given up even its last retransmission of the request (TS 24.501, clause 6.4.1.6). */
const LONGEST_SESSION_SECONDS = 5 * 16;
const GPSI = /"gpsi"\s*:\s*"(msisdn-\d{5,15})"/;

export class SbiProcedures {
  private readonly registrations = new Map<Subscriber, Procedure>();
  /** Each subscriber's latest establishments, by PDU session id. */
  private readonly sessions = new Map<Subscriber, Map<number, Procedure>>();

  constructor(private readonly ledger: Ledger) {}

  request(call: SbiCall, body: string): void {
    if (call.subscriber === NO_ONE) return;
    const [subscriber, { step, service }] = [this.ledger.subscribers.rootOf(call.subscriber), call.route];
    if (step === 'create-session') this.createSession(call, subscriber, body);
    else if (step === 'transfer') this.transfer(call, subscriber, body);
    else if (step !== 'other') this.registrationStep(call, subscriber);
    else if (call.client.shown === 'smf' && service) this.onlyOpenSession(subscriber)?.servedBy(call.server);
    call.procedure?.servedBy(call.server);
  }

  succeeded({ procedure, route: { step } }: SbiCall, body: string, origin: Origin): void {
    if (procedure?.outcome !== 'open') return;
    if (step === 'confirm' && body.includes('AUTHENTICATION_FAILURE')) {
      procedure.reach('authentication');
      procedure.reject(origin, 'ausf', 'Authentication result: failure', undefined);
    } else if (step === 'enrol' || step === 'access-policy' || step === 'transfer') procedure.complete(origin);
    else procedure.step(origin, step === 'create-session' ? 'smf' : 'ue');
  }

  /** Lets go of the procedures that no call from `time` on can belong to. */
  forgetBefore(time: number): void {
    for (const [subscriber, { last }] of this.registrations)
      if (time - last.time > ATTEMPT_SECONDS) this.registrations.delete(subscriber);
    for (const [subscriber, own] of this.sessions) {
      for (const [id, { outcome, last }] of own)
        if (outcome !== 'open' || time - last.time > LONGEST_SESSION_SECONDS) own.delete(id);
      if (own.size === 0) this.sessions.delete(subscriber);
    }
  }

  private registrationStep(call: SbiCall, subscriber: Subscriber): void {
    const { origin, route } = call;
    const { step, service } = route;
    const opens = step === 'authenticate' || step === 'vector' || step === 'credentials';
    let procedure = this.registrations.get(subscriber);
    if (procedure && (origin.time - procedure.last.time >= ATTEMPT_SECONDS || procedure.failed)) procedure = undefined;
    if (opens && procedure?.outcome !== 'open') {
      procedure = this.ledger.procedures.begin('registration', 'sbi', subscriber, origin, service?.role ?? 'ausf');
      procedure.reach('identification');
      this.registrations.set(subscriber, procedure);
    }
    if (!opens) procedure?.reach(step === 'confirm' ? 'authentication' : 'subscription');
    call.procedure = procedure;
  }

  private createSession(call: SbiCall, subscriber: Subscriber, body: string): void {
    const { origin, sessionId, earlierHop } = call;
    call.procedure = earlierHop?.procedure;
    if (call.procedure) return;
    // Only a registered UE can ask for one.
    this.registrations.get(subscriber)?.complete(origin);
    const own = this.sessions.get(subscriber) ?? new Map<number, Procedure>();
    own.get(sessionId)?.giveUp(origin.time);
    call.procedure = this.ledger.procedures.begin('pdu_session_establishment', 'sbi', subscriber, origin, 'smf');
    call.procedure.note({ dnn: dnnIn(body), slice: sliceInText(body) });
    this.sessions.set(subscriber, own.set(sessionId, call.procedure));
    const gpsi = GPSI.exec(body)?.[1];
    if (gpsi) this.ledger.subscribers.alsoKnownAs(subscriber, gpsi, origin.time);
  }

  private transfer(call: SbiCall, subscriber: Subscriber, body: string): void {
    const { origin, sessionId, earlierHop } = call;
    call.procedure = earlierHop?.procedure;
    const session = earlierHop ? undefined : this.sessions.get(subscriber)?.get(sessionId);
    if (session?.outcome !== 'open') return;
    const [answer] = nasOf(body);
    if (answer?.type === SM.establishmentReject) session.reject(origin, 'smf', answer.name, nasCause(answer));
    else call.procedure = session;
    if (answer?.type !== SM.establishmentAccept) return;
    const { dnn = session.dnn, address } = answer;
    const seen = { id: sessionId, address, tunnels: [], dnn, slice: session.slice };
    this.ledger.sessions.establish('sbi', subscriber, seen, origin.time);
  }

  /** The SMF's own calls do not all name the session, so with two under way they are given to neither. */
  private onlyOpenSession(subscriber: Subscriber): Procedure | undefined {
    let only: Procedure | undefined;
    for (const session of this.sessions.get(subscriber)?.values() ?? []) {
      if (session.outcome !== 'open') continue;
      if (only) return undefined;
      only = session;
    }
    return only;
  }
}

/** `answer` is the error response, if there was one. */
export function failProcedure(
  procedure: Procedure,
  { route, origin }: SbiCall,
  body: string,
  answer: Origin | undefined,
  cause: Cause | undefined,
): void {
  // A core carries on without some of a subscription's parts, so only N2 can tell whether that mattered.
  if (route.step === 'subscription' || procedure.failed) return;
  const callee = route.service?.role ?? 'amf';
  const reject = nasOf(body).find(({ type }) => type === SM.establishmentReject);
  if (answer && reject) procedure.reject(answer, 'smf', reject.name, nasCause(reject));
  else if (answer && cause) procedure.reject(answer, callee, 'Error response', cause);
  else {
    procedure.step(origin, callee);
    procedure.conclude('unanswered');
  }
}

function dnnIn(body: string): string | undefined {
  const dnn = /"dnn"\s*:\s*"([^"]{1,100})"/.exec(body)?.[1];
  // Some AMFs leave the length bytes of the NAS form in it.
  return dnn
    ?.replace(/\\(?:u00[0-3][0-9a-f]|[bfnrt])/gi, '.')
    .replace(/^\./, '')
    .toLowerCase();
}
