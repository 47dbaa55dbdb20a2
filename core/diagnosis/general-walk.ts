// What no fault family knows: follow a failure to its deepest failed call, or say that the evidence cannot tell.
import type { Facts } from '../evidence/facts';
import { calledBy, depthOf, nfLabel } from '../flows/nf';
import { describeCause, PROCEDURES } from '../flows/procedure';
import { listed } from '../wording';
import type { RootCause } from './diagnosis';
import { type Hypothesis, manual, needing, rival, WEIGHT } from './hypothesis';
import type { Item, Scene } from './scene';

/** Who usually stands behind a cause code, when nothing else is in view. */
const USUAL_SOURCES: readonly (readonly [procedure: RegExp, cause: RegExp, nf: string, meaning: string])[] = [
  [/^pdu_session_est/, /^5GMM 90$/, 'smf', 'the AMF could not get the request to an SMF'],
  [/^pdu_session_est/, /^5GSM 38$/, 'upf', 'the SMF reports a network failure, which is most often its UPF'],
  [
    /^pdu_session_est/,
    /^5GMM 147$/,
    'nssf',
    "147 is HTTP 403 cut to one byte, which is how Open5GS passes on the NSSF's refusal",
  ],
  [/./, /^5GMM 22$/, 'amf', 'the AMF reports congestion'],
];

export function generalWalk(scene: Scene): Hypothesis[] {
  return scene.items.filter(({ alarm }) => alarm).map((symptom) => walk(scene, symptom));
}

function walk(scene: Scene, symptom: Item): Hypothesis {
  const nearby =
    symptom.signal === 'failed'
      ? scene
          .alongside([symptom], 'error-response')
          .filter(
            ({ subscribers, about }) =>
              subscribers.length === 0 && about && symptom.procedure && needing(about).includes(symptom.procedure),
          )
      : [];
  const calls = [symptom, ...scene.during(symptom), ...nearby].filter(
    ({ signal, about }) => signal === 'error-response' && about !== null,
  );
  const deepest = calls.reduce<Item | undefined>(
    (a, b) => (!a || depthOf(b.about) > depthOf(a.about) ? b : a),
    undefined,
  );
  const common = {
    causes: [deepest ?? symptom],
    explains: [symptom],
    breaks: symptom.procedure ? [symptom.procedure] : needing(deepest?.about ?? null),
  };
  return { ...common, ...(deepest ? fromCall(scene, deepest) : fromSymptom(scene, symptom)) };
}

type Finding = Omit<Hypothesis, 'causes' | 'breaks'>;

function fromCall(scene: Scene, { about, cause, values, source }: Item): Finding {
  const [label, error] = [nfLabel(about), describeCause(cause ?? 'an error')];
  const beyond = calledBy(about ?? '').filter((nf) => nf !== 'mysql');
  // A 504 says that the element was waiting for another, which the evidence does not show.
  if (cause === 'HTTP 504' && !values.relayed && beyond.length > 0) {
    const [only] = beyond.length === 1 ? beyond : [];
    return {
      nf: only ?? null,
      category: 'timeout-beyond-view',
      title: only ? `${nfLabel(only)} may not be answering` : `${label} timed out on a peer`,
      summary: `The ${label} answered 504, so it was waiting for ${only ? `the ${nfLabel(only)}` : 'one of its peers'}, whose side is not in the evidence.`,
      weight: WEIGHT.hinted,
      rivals: [rival(about, `${label} itself`, 'A 504 is passed up by a healthy NF that waited in vain.')],
      collect: [`The logs and SBI traffic of the ${listed([label, ...beyond.map(nfLabel)], 6)}.`],
      remedy: manual(`Check that the ${listed(beyond.map(nfLabel), 6)} answer the ${label}.`),
      excuse: 'It only passed on a time-out from further down.',
    };
  }
  return {
    nf: about,
    category: 'refused-request',
    title: `${label} answers with an error`,
    summary: cause?.startsWith('NGAP')
      ? `The ${label} ended the procedure with ErrorIndication, ${error}.`
      : `The deepest call that failed is to the ${label}, which answered ${error}${values.detail ? ` (${values.detail})` : ''}.`,
    weight:
      source === 'pcap' && !values.relayed && (about === 'upf' || scene.sees('sbi'))
        ? WEIGHT.hinted + 0.1
        : WEIGHT.hinted,
    collect: [`The ${label}'s log for the same time, to learn why.`],
    remedy: manual(
      `Read the ${label}'s log at the cited time for its reason. A restart is unlikely to change its answer.`,
    ),
    excuse: 'It only passed on an error from further down.',
  };
}

function fromSymptom(scene: Scene, symptom: Item): Finding {
  const { procedure, cause = '', about, entry, signal } = symptom;
  const missing = (['n2', 'sbi', 'n4'] as const)
    .filter((plane) => !scene.sees(plane))
    .map((plane) => plane.toUpperCase());
  const collect = (nf: string | null): string[] => [
    ...(missing.length > 0 ? [`A capture of ${listed(missing)} while it happens.`] : []),
    nf
      ? `The ${nfLabel(nf)}'s log for the same time.`
      : `The logs of the ${procedure === 'registration' ? 'AMF, AUSF, UDM and UDR' : 'AMF, SMF and UPF'} for the same time.`,
  ];
  const [, , usual, meaning] =
    USUAL_SOURCES.find(([kind, code]) => kind.test(procedure ?? '') && code.test(cause)) ?? [];
  const endedIt =
    signal === 'failed' &&
    (about === 'gnb' || about === 'smf' || about === 'upf' || procedure === 'handover' || procedure === 'path_switch')
      ? about
      : null;
  const nf = usual ?? endedIt;
  const label = procedure ? PROCEDURES[procedure].label : 'Something';
  if (nf) {
    return {
      nf,
      category: 'unexplained-failure',
      title: `${label} fails, probably at the ${nfLabel(nf)}`,
      summary: `${entry}. That points to the ${nfLabel(nf)}: ${meaning ?? 'the procedure ended there, and nothing deeper is seen to fail'}.`,
      weight: WEIGHT.hinted - 0.05,
      collect: collect(nf),
      remedy: manual(
        `Check the ${nfLabel(nf)} before changing anything: a cause code alone does not say what is wrong with it.`,
      ),
      excuse: 'It only passed the failure on.',
    };
  }
  const suspects =
    procedure === 'registration' ? ['ausf', 'udm', 'udr', 'amf'] : procedure ? ['smf', 'upf', 'amf'] : [];
  return {
    nf: null,
    category: 'unknown',
    title: procedure ? `${label} fails, cause unknown` : 'A fault of unknown origin',
    summary: `I can't tell which element is at fault. ${entry}, and the evidence does not show why.`,
    weight: WEIGHT.hinted - 0.1,
    rivals: suspects.map((each) =>
      rival(each, `A fault at the ${nfLabel(each)}`, 'Nothing in the evidence singles it out.'),
    ),
    collect: collect(null),
    remedy: manual('Change nothing yet. Collect what is listed, and drop it here with these files.'),
  };
}

/** For an event whose evidence shows no fault. */
export function nothingWrong({ verdict }: Facts): RootCause {
  const healthy = verdict === 'healthy';
  return {
    nf: null,
    category: healthy ? 'no-fault-found' : 'unknown',
    title: healthy ? 'No fault in the signalling' : 'Not enough evidence',
    summary: healthy
      ? 'Every procedure in the evidence completed, so the fault, if any, is not in this signalling.'
      : "I can't tell: the evidence shows no procedure that failed.",
    confidence: 'low',
    procedure: null,
    affected_supis: [],
    affected_concealed: 0,
    since: 0,
    until: 0,
    healed: false,
    chain: [],
    evidence: [],
    citations: [],
    comparison: [],
    rivals: [],
    collect: [
      healthy
        ? 'The user plane: a ping from a phone, captured on N3 and N6.'
        : "A capture of N2, SBI and N4, or the AMF's and SMF's logs, while a phone fails.",
    ],
    remedy: manual('Change nothing yet. Collect what is listed, and raise the incident again with it.'),
  };
}
