// An observation in words. This is the last step: nothing reads a sentence back.

import type { Happening } from '../flows/calls';
import { nfLabel } from '../flows/nf';
import { PROCEDURES } from '../flows/procedure';
import type { KeyCheck } from '../keys/key-check';
import { causeLabel, describeCause } from '../protocols/causes';
import { listed } from '../wording';
import type { Concentration } from './finding';
import { ROUND_TRIP } from './kpis';
import type { Call, Observation, Signalling, SuciKey } from './observation';
import { describeRequest, describeSlices } from './request';
import { describeStop } from './traffic/sentences';

const LEGS: Readonly<Record<string, string>> = { sbi_to_n4: 'SBI→N4', n4_to_n2: 'N4→N2', sbi_to_n2: 'SBI→N2' };

export const KEY_CHECKS: Readonly<Record<KeyCheck, string>> = {
  sqn: 'The challenge and the request to resynchronise verify under the same keys, so it is only the SQN',
  k: "The network made the challenge with another K than the SIM's",
  opc: "The network made the challenge with the SIM's K, and another OP or OPc",
  'op-as-opc': 'The network made the challenge with an OP that was entered as the OPc',
  'opc-as-op': "The network made the challenge with the SIM's OPc entered as the OP",
  phone: "The challenge is right by the keys in the UE's file, so the phone runs with others",
  sim: "The network made the challenge with the export's keys, so the SIM holds others",
  network: "The network did not make the challenge with the SIM's keys",
  'not-export': "The network did not make the challenge with the export's keys: the UDM is given others",
};

const percent = (rate: number): string => `${Number((rate * 100).toFixed(1))}%`;
const procedureLabel = ({ procedure }: Observation): string =>
  procedure ? PROCEDURES[procedure].label : 'A procedure';

/** `UPF 10.0.0.8`. */
export function describeInstance({ about, address }: Pick<Observation, 'about' | 'address'>): string {
  return [nfLabel(about), address].filter(Boolean).join(' ');
}

export function describeSuciKey({ scheme, id }: SuciKey): string {
  return `scheme ${scheme}, key ${id}`;
}

export function describeOffer({ plmns, tacs, slices }: Signalling<Observation, 'offer'>, beforeSlices = ','): string {
  return `PLMN ${plmns.join(', ')}${tacs.length > 0 ? `, TAC ${tacs.join(', ')}` : ''}${beforeSlices} ${describeSlices(slices)}`;
}

export function describeAllowed({ slices, sessions = [] }: Signalling<Observation, 'subscription'>): string {
  const allowed = sessions.length > 0 ? sessions : slices.map((slice) => ({ slice }));
  return listed(allowed.map(describeRequest), 8) || 'no slice';
}

/** `quote` is a line's own words. A target's findings come with their sentences. */
export function describe(what: Observation, quote = ''): string {
  if (what.signal === 'stranded') return `Sessions on the ${describeInstance(what)} were lost with it`;
  if (what.source === 'log') {
    const writer = what.reporter ? nfLabel(what.reporter) : what.program;
    return `${writer ? `${writer} log` : 'Log'}: ${quote}`;
  }
  if ('call' in what && what.call) return describeCall(what, what.call);
  if ('happening' in what && what.happening) return describeHappening(what, what.happening);
  switch (what.signal) {
    case 'failed':
      return describeFailure(what);
    case 'completed':
      return `${describeProcedure(what, ' completed')}${what.suci_key ? ` with a concealed SUCI (${describeSuciKey(what.suci_key)})` : ''}`;
    case 'unanswered':
      return `The ${describeInstance(what)} answered nothing more on N2`;
    case 'alive':
      return `The ${describeInstance(what)} ${describeSignOfLife(what)}`;
    case 'ready':
      return `The ${describeInstance(what)} runs anew in a later recording`;
    case 'no-data':
      return describeStop(what);
    case 'carried':
      return `Traffic through the ${describeInstance(what)} is answered`;
    case 'tls-failed':
      return `A TLS handshake${what.reporter ? ` from the ${nfLabel(what.reporter)}` : ''} with the ${describeInstance(what)} failed: ${what.reason}`;
    case 'keys-checked':
      return KEY_CHECKS[what.result];
    case 'offer':
      return `The ${describeInstance(what)} announced ${describeOffer(what, ' and')}`;
    case 'subscription':
      return `The subscription allows ${describeAllowed(what)}`;
    case 'low-success':
      return describeSuccess(what);
    case 'slow':
      return describeSlowness(what);
    default:
      return `The ${describeInstance(what)}: ${what.signal.replaceAll('-', ' ')}`;
  }
}

/** `Failed: all 412 on UPF 10.0.0.8, and none of 3,100 elsewhere.` */
export function describeConcentration({ by, places, inside, outside }: Concentration): string {
  const [here, there] = by === 'time' ? ['since it began', 'before'] : [`on ${listed(places)}`, 'elsewhere'];
  return `Failed: ${describeTally(inside)} ${here}, and ${describeTally(outside)} ${there}.`;
}

function describeTally({ failures, attempts }: Concentration['inside']): string {
  const [some, all] = [failures, attempts].map((count) => count.toLocaleString('en'));
  if (failures === attempts) return `all ${all}`;
  return `${failures === 0 ? 'none' : some} of ${all}`;
}

function describeProcedure(what: Observation, verb = ''): string {
  const request = describeRequest(what);
  return `${procedureLabel(what)}${verb}${request && ` for ${request}`}`;
}

function describeFailure(what: Signalling<Observation, 'failed'>): string {
  const { unanswered, about, ending, cause, challenge } = what;
  const result = unanswered
    ? `got no answer from the ${nfLabel(about)}`
    : `failed: ${[ending, cause && describeCause(cause)].filter(Boolean).join(', ')}`;
  const isTold = !challenge || (cause && causeLabel(challenge) === causeLabel(cause));
  return `${describeProcedure(what)} ${result}${isTold ? '' : `, after Authentication failure with ${describeCause(challenge)}`}`;
}

function describeCall(what: Observation, { failure, operation, detail, relay }: Call): string {
  const { reporter, about, cause, plane } = what;
  const peer = describeInstance(what);
  const request = `${operation ?? (plane === 'n4' ? 'PFCP' : 'a connection')}${reporter ? ` from the ${nfLabel(reporter)}` : ''}`;
  switch (failure) {
    case 'error':
      return `The ${relay ? `${nfLabel(relay)}, for the ${peer},` : peer} answered ${request} with ${cause ? describeCause(cause) : 'an error'}${detail ? `: ${detail}` : ''}`;
    case 'not-discovered':
      return `The NRF found no ${nfLabel(about)} for the ${nfLabel(reporter)}`;
    case 'unanswered':
      return `The ${peer} did not answer ${request}`;
    case 'undelivered':
      return `The ${peer} never received ${request}${detail ? ` (${detail})` : ': nothing acknowledged it'}`;
    case 'refused':
      return `The ${peer} ${operation ? 'reset the connection under' : 'refused'} ${request}${detail ? ` (${detail})` : ''}`;
  }
}

function describeHappening(what: Observation, happening: Happening['kind']): string {
  const [who, because] = [describeInstance(what), what.cause ? ` with ${describeCause(what.cause)}` : ''];
  const sentences: Record<typeof happening, string> = {
    restarted: `The ${who} restarted: its PFCP Recovery Time Stamp changed`,
    'stamp-runs': `The ${who} gives the time of day as its PFCP Recovery Time Stamp, so each heartbeat announces a restart`,
    'registered-anew': `The ${who} restarted: it registered with the NRF as a new instance`,
    'dropped-by-nrf': `The NRF gave up the ${who}, which had not deregistered`,
    'heartbeats-stopped': `The ${who} stopped its NRF heartbeats while the others went on`,
    'left-nrf': `The ${who} deregistered from the NRF`,
    'association-ended': `The ${who} ended its N2 association`,
    'error-indication': `The ${who} sent ErrorIndication${because}`,
    'released-by-network': `The ${who} released the ${what.about === 'smf' ? 'session' : 'UE'}${because}`,
    resynchronised: `Authentication failure${because}`,
    'limited-session': `PDU session establishment accept${because}`,
  };
  return sentences[happening];
}

function describeSignOfLife({ how, plane = 'sbi' }: Signalling<Observation, 'alive'>): string {
  if (how === 'active') return 'was last seen talking to others';
  return `${how === 'first' ? 'first' : 'last'} answered on ${plane.toUpperCase()}`;
}

function describeSuccess(what: Signalling<Observation, 'low-success'>): string {
  const { attempts, failures, baseline } = what;
  const usual = baseline === null ? '100% expected' : `${percent(baseline)} in the baseline`;
  return `${procedureLabel(what)} success is ${percent((attempts - failures) / attempts)} (${attempts - failures} of ${attempts}), against ${usual}`;
}

function describeSlowness(what: Signalling<Observation, 'slow'>): string {
  const { about, leg, statistic, ms, baseline_ms } = what;
  const measured =
    leg === ROUND_TRIP
      ? 'A round trip from N3 to a far host'
      : (about && `An answer from the ${nfLabel(about)}`) || (leg && `The ${LEGS[leg]} leg`);
  return `${measured || procedureLabel(what)} takes ${ms} ms (${statistic === 'median_ms' ? 'median' : '95th percentile'}), against ${baseline_ms} ms in the baseline`;
}
