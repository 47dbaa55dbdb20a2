// Registrations and sessions as SBI shows them (TS 23.502, clauses 4.2.2.2 and 4.3.2.2), for when N2 is absent or ciphered.
import type { Origin } from '../capture/packet';
import { SM } from '../protocols/nas/names';
import { nasOf } from '../protocols/sbi/body';
import type { Horizon, Ledger } from './ledger';
import { type Cause, Procedure } from './procedure';
import { type SbiCall, sliceInText } from './sbi-call';
import type { Subscriber } from './subscribers';

/** Calls for one subscriber that lie further apart than this belong to different attempts. */
const ATTEMPT_SECONDS = 12;

export class SbiProcedures {
  private readonly registrations = new Map<Subscriber, Procedure>();
  private readonly sessions = new Map<Subscriber, Map<string, Procedure>>();

  constructor(private readonly ledger: Ledger) {}

  request(call: SbiCall, body: string): void {
    const { subscriber, step } = call;
    if (!subscriber) return;
    if (step === 'create-session') this.createSession(call, subscriber, body);
    else if (step === 'transfer') this.transfer(call, subscriber, body);
    else if (step !== 'other') this.registrationStep(call, subscriber);
  }

  succeeded({ procedure, step }: SbiCall, body: string, origin: Origin): void {
    if (procedure?.outcome !== 'open') return;
    if (step === 'confirm' && body.includes('AUTHENTICATION_FAILURE')) {
      procedure.stage = 'authentication';
      procedure.reject(origin, 'ausf', 'Authentication result: failure', undefined);
    } else if (step === 'enrol' || step === 'access-policy') procedure.complete(origin);
    else if (step === 'transfer') procedure.complete(origin);
    else if (step === 'create-session') procedure.step(origin, 'smf');
    else procedure.step(origin, 'ue');
  }

  failed(call: SbiCall, body: string, origin: Origin | undefined, cause: Cause | undefined): void {
    const { procedure, step, service } = call;
    // A core carries on without some of a subscription's parts, so only N2 can tell whether that mattered.
    if (!procedure || step === 'subscription' || procedure.failed) return;
    const callee = service?.role ?? 'amf';
    const reject = nasOf(body).find(({ type }) => type === SM.establishmentReject);
    if (origin && reject) procedure.reject(origin, 'smf', reject.name, `5GSM ${reject.cause}`);
    else if (origin && cause) procedure.reject(origin, callee, 'Error response', cause);
    else {
      procedure.outcome = 'unanswered';
      procedure.step(call.origin, callee);
    }
  }

  finish(horizon: Horizon): void {
    // What the UE made of its challenge shows only on N2.
    for (const procedure of this.ledger.procedures) {
      if (procedure.plane !== 'sbi' || procedure.outcome !== 'open') continue;
      procedure.expire(horizon(procedure.last.file));
      if (procedure.failed && procedure.kind === 'registration') procedure.outcome = 'hidden';
    }
  }

  private registrationStep(call: SbiCall, subscriber: Subscriber): void {
    const { step, origin } = call;
    const opens = step === 'authenticate' || step === 'vector' || step === 'credentials';
    let procedure = this.registrations.get(subscriber.root);
    const continues = procedure && origin.time - procedure.last.time < ATTEMPT_SECONDS && !procedure.failed;
    if (!continues || (opens && procedure?.outcome !== 'open')) {
      if (!opens) return;
      procedure = this.ledger.begin(
        new Procedure('registration', 'sbi', subscriber, origin, call.service?.role ?? 'ausf'),
      );
      procedure.stage = 'identification';
      this.registrations.set(subscriber.root, procedure);
    }
    if (procedure && !opens) procedure.stage = step === 'confirm' ? 'authentication' : 'subscription';
    call.procedure = procedure;
  }

  private createSession(call: SbiCall, subscriber: Subscriber, body: string): void {
    const sessions = this.sessions.get(subscriber.root) ?? new Map<string, Procedure>();
    this.sessions.set(subscriber.root, sessions);
    const id = sessionIdIn(body);
    const earlier = sessions.get(id);
    // The SCP sends the same request on before anything has answered it.
    if (earlier?.outcome === 'open' && earlier.last === earlier.start && call.origin.time - earlier.start.time < 1) {
      call.procedure = earlier;
      return;
    }
    earlier?.giveUp(call.origin.time);
    const session = this.ledger.begin(
      new Procedure('pdu_session_establishment', 'sbi', subscriber, call.origin, 'smf'),
    );
    session.dnn = /"dnn"\s*:\s*"([^"]{1,100})"/
      .exec(body)?.[1]
      // Some AMFs leave the length bytes of the NAS form in it.
      ?.replace(/\\(?:u00[0-3][0-9a-f]|[bfnrt])/gi, '.')
      .replace(/^\./, '')
      .toLowerCase();
    session.slice = sliceInText(body);
    session.marks = { sbiRequest: call.origin.time };
    sessions.set(id, session);
    call.procedure = session;
  }

  private transfer(call: SbiCall, subscriber: Subscriber, body: string): void {
    const session = this.sessions.get(subscriber.root)?.get(sessionIdIn(body));
    if (session?.outcome !== 'open') return;
    const [answer] = nasOf(body);
    if (answer?.type === SM.establishmentReject)
      session.reject(call.origin, 'smf', answer.name, `5GSM ${answer.cause}`);
    else call.procedure = session;
  }
}

function sessionIdIn(body: string): string {
  return /"pduSessionId"\s*:\s*(\d+)/.exec(body)?.[1] ?? '';
}
