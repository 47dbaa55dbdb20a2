// The names that the standards give to messages, with the causes that those carry.
import { SESSION } from '../../flows/procedure';
import { causeToldIn } from '../groups';
import type { Phrase } from '../phrase';

/** Below warning level, a name alone may be a counter's, or a line of a dump. */
const PASSES = String.raw`(?:send|sent|sending|received?|handle|encoding|create|type|[RT]x PDU\b.*?):? (?:an? |NAS |FGS )?`;
const TAKES_EFFECT = String.raw`(?! ?[:=] ?0\b| ignored)`;

const mm: Phrase['reads'] = (text) => causeToldIn(text, 'mm');
const sm: Phrase['reads'] = (text) => causeToldIn(text, 'sm');
const ngap: Phrase['reads'] = (text) => ({
  ngap: /unknown[ _-]?PLMN|slice[ _-]?not[ _-]?supported/i.exec(text)?.[0].replace(/[ _]/g, '-'),
});

type Outcome = Omit<Phrase, 'id' | 'seen' | 'match' | 'samples'>;

/** A message that is sent or received, at any level. */
function passing(id: string, seen: string, name: string, outcome: Outcome): Phrase {
  const match = new RegExp(`${PASSES}${name}${TAKES_EFFECT}|${name} (?:message )?(?:received|sent)${TAKES_EFFECT}`);
  const samples = [`Sending ${name.replaceAll(' ', '')}`, `${name.toUpperCase().replaceAll(' ', '_')} received`];
  return { id: `message.${id}`, seen, match, samples, quiet: true, ...outcome };
}

/** The same, or merely named in a warning. */
function failure(id: string, seen: string, name: string, outcome: Omit<Outcome, 'signal'>): Phrase[] {
  const named = {
    id: `message.${id}-named`,
    seen,
    match: new RegExp(`${name}(?:ed)?${TAKES_EFFECT}`),
    samples: [name],
  };
  return [passing(id, seen, name, { signal: 'failed', ...outcome }), { ...named, signal: 'failed', ...outcome }];
}

const MISCARRIED = /\b(?:fail(?:s|ed|ure)?|error|unable|cannot|can't|could not|couldn't)\b/i;

/** A message that ends its procedure well, unless the line says that it could not be sent or read. */
function success(id: string, seen: string, name: string, procedure: Phrase['procedure']): Phrase {
  const reads: Phrase['reads'] = (text) => (MISCARRIED.test(text) ? undefined : {});
  return passing(id, seen, name, { signal: 'completed', procedure, reads });
}

const [NAS, NGAP] = ['TS 24.501', 'TS 38.413'];

export const MESSAGES: readonly Phrase[] = [
  ...failure('registration-reject', NAS, 'Registration Reject', { procedure: 'registration', reads: mm }),
  ...failure('authentication-reject', NAS, 'Authentication Reject', {
    procedure: 'registration',
    stage: 'authentication',
  }),
  ...failure('security-reject', NAS, 'Security Mode Reject', {
    procedure: 'registration',
    stage: 'security',
    reads: mm,
  }),
  ...failure('service-reject', NAS, 'Service Reject', { procedure: 'service_request', reads: mm }),
  ...failure('session-reject', NAS, 'PDU Session Establishment Reject', { procedure: SESSION, reads: sm }),
  ...failure('ng-setup-failure', NGAP, 'NG Setup Failure', { procedure: 'ng_setup', reads: ngap }),
  ...failure('handover-preparation', NGAP, 'Handover Preparation Failure', { procedure: 'handover' }),
  ...failure('path-switch', NGAP, 'Path Switch Request Failure', { procedure: 'path_switch' }),
  success('registration-complete', NAS, 'Registration Complete', 'registration'),
  success('session-accept', NAS, 'PDU Session Establishment Accept', SESSION),
  success('ng-setup-response', NGAP, 'NG Setup Response', 'ng_setup'),
  {
    id: 'message.session-successful',
    seen: "srsUE's console",
    match: /^PDU Session Establishment successful\./,
    samples: ['PDU Session Establishment successful. IP: 10.45.0.2'],
    quiet: true,
    signal: 'completed',
    procedure: SESSION,
  },
  {
    id: 'message.mac-failure',
    seen: 'TS 24.501',
    match: /Authentication Failure.*MAC failure/,
    samples: ['Authentication Failure, cause: MAC_FAILURE'],
    signal: 'key-mismatch',
  },
  {
    id: 'message.synch-failure',
    seen: 'TS 24.501',
    match: /Authentication Failure.*Synch failure/,
    samples: ['Authentication failure (synch failure)'],
    signal: 'ue-protocol',
    cause: { protocol: '5GMM', code: 21 },
  },
  {
    id: 'message.pfcp-refusal',
    seen: 'TS 29.244',
    match: /(?:PFCP|N4)\b.*(?:Session Establishment|Session Modification|Association Setup).*(?:rejected|not accepted)/,
    samples: ['PFCP Session Establishment rejected with cause [72]'],
    signal: 'error-response',
    about: 'upf',
    reads: (text) => causeToldIn(text, 'pfcp'),
  },
];
