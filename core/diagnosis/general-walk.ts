// What no fault family knows: follow a failure to its deepest failed call, or say that the evidence cannot tell.
import type { Facts } from '../findings/facts';
import { is } from '../findings/observation';
import { CORE_NFS, calledBy, depthOf, nfLabel } from '../flows/nf';
import { PROCEDURES, SESSION } from '../flows/procedure';
import { describeCause, isCause } from '../protocols/causes';
import { PLANES } from '../protocols/messages';
import { asSentence, listed, unique } from '../wording';
import { BARE_CAUSE, type RootCause } from './diagnosis';
import { ground, rival, unseen } from './grounds';
import { type Family, type Hypothesis, manual, needing } from './hypothesis';
import { type Item, only, type Scene } from './scene';

/** An error that is logged this long before a failure, and as long after it, is none of its doing. */
const BACKGROUND_SECONDS = 30;

type Answer = Item<'error-response'>;
type Account = Omit<Hypothesis, 'causes' | 'breaks'>;

/** Symptoms that lead to the same answer, or that failed in the same way, are one hypothesis. */
export const generalWalk: Family = (scene) => {
  const walks = scene.items
    .filter(({ alarm }) => alarm)
    .map((symptom) => ({ symptom, deepest: deepestAnswer(scene, symptom) }));
  const alike = Map.groupBy(walks, ({ symptom, deepest }) => {
    const { signal, about, procedure, cause } = deepest ?? symptom;
    return JSON.stringify([signal, about, procedure, cause]);
  });
  return [...alike.values()].map((own) => {
    const explains = own.map(({ symptom }) => symptom);
    const answers = unique(own.flatMap(({ deepest }) => deepest ?? []));
    const [answer] = answers;
    return {
      ...(answer ? fromAnswer(answer) : fromSymptom(scene, explains[0] as Item)),
      causes: answer ? answers : explains,
      explains,
      breaks: unique(explains.flatMap(({ procedure }) => procedure ?? needing(answer?.about ?? null))),
    };
  });
};

function deepestAnswer(scene: Scene, symptom: Item): Answer | undefined {
  const { signal, procedure } = symptom;
  const nearby = (signal === 'failed' && procedure ? scene.alongside([symptom], 'error-response') : []).filter(
    ({ shares, about }) => shares.length === 0 && needing(about).some((kind) => kind === procedure),
  );
  return only([symptom, ...scene.during(symptom), ...nearby], 'error-response')
    .filter(({ about }) => about !== null)
    .sort((a, b) => depthOf(b.about) - depthOf(a.about))[0];
}

function fromAnswer(answer: Answer): Account {
  const { about, cause, call, relayed } = answer;
  const [label, error] = [nfLabel(about), cause ? describeCause(cause) : 'an error'];
  const beyond = calledBy(about ?? '').filter((nf) => nf !== 'mysql');
  const grounds = ground('position', `The ${label}'s answer is the deepest that is seen to fail.`, answer);
  // A 504 says that the element was waiting for another, which the evidence does not show.
  if (isCause(cause, 'HTTP', 504) && !relayed && beyond.length > 0) {
    const [only] = beyond.length === 1 ? beyond : [];
    return {
      nf: only ?? null,
      category: 'timeout-beyond-view',
      title: only ? `${nfLabel(only)} may not be answering` : `${label} timed out on a peer`,
      summary: `The ${label} answered 504, so it was waiting for ${only ? `the ${nfLabel(only)}` : 'one of its peers'}, whose side is not in the evidence.`,
      grounds: [...grounds, ...unseen(`The ${label}'s own calls.`)],
      rivals: [rival(about, `${label} itself`, 'A 504 is passed up by a healthy NF that waited in vain.', [answer])],
      collect: [`The logs and SBI traffic of the ${listed([label, ...beyond.map(nfLabel)], 6)}.`],
      remedy: manual(`Check that the ${listed(beyond.map(nfLabel), 6)} answer the ${label}.`),
    };
  }
  return {
    nf: about,
    category: 'refused-request',
    title: `${label} answers with an error`,
    summary:
      cause?.protocol === 'NGAP'
        ? `The ${label} ended the procedure with ErrorIndication, ${error}.`
        : `The deepest call that failed is to the ${label}, which answered ${error}${call?.detail ? ` (${call.detail})` : ''}.`,
    grounds: [...grounds, ...unseen(`The ${label}'s own reason.`)],
    collect: [`The ${label}'s log for the same time, to learn why.`],
    remedy: manual(
      `Read the ${label}'s log at the cited time for its reason. A restart is unlikely to change its answer.`,
    ),
  };
}

/** Who usually stands behind a cause code, when nothing else is in view. */
function usualSource({ signal, procedure, cause, about }: Item): readonly [nf: string, meaning: string] | undefined {
  if (isCause(cause, '5GMM', 22)) return ['amf', 'the AMF reports congestion'];
  if (procedure === SESSION) {
    if (isCause(cause, '5GMM', 90)) return ['smf', 'the AMF could not get the request to an SMF'];
    if (isCause(cause, '5GSM', 38)) return ['upf', 'the SMF reports a network failure, which is most often its UPF'];
    if (isCause(cause, '5GMM', 147))
      return ['nssf', "147 is HTTP 403 cut to one byte, which is how Open5GS passes on the NSSF's refusal"];
  }
  const endedIt =
    ['gnb', 'smf', 'upf'].includes(about ?? '') ||
    cause?.protocol === 'HTTP' ||
    procedure === 'handover' ||
    procedure === 'path_switch';
  return signal === 'failed' && about && endedIt
    ? [about, 'the procedure ended there, and nothing deeper is seen to fail']
    : undefined;
}

/** Of the errors that the core logs in the same moment, about the same subscriber or nobody, the deepest and first. */
function errorBefore(scene: Scene, symptom: Item): Item | undefined {
  const subscribers = scene.subscribers([symptom]);
  const mayBeTheirs = (error: Item): boolean =>
    error.shares.length === 0 || subscribers.count === 0 || subscribers.someIn(error);
  const isBackground = ({ start, end }: Item): boolean =>
    start < symptom.start - BACKGROUND_SECONDS && end > symptom.end + BACKGROUND_SECONDS;
  // In a log that has stamps, only what comes before the first of them has no time.
  const isOfStartScript = ({ start, citations: [first] }: Item): boolean =>
    start === 0 &&
    scene.facts.sources.some((log) => first && 'file' in first && log.name === first.file && log.start > 0);
  return scene
    .alongside([symptom], 'error')
    .filter((error) => !isBackground(error) && !isOfStartScript(error))
    .filter((error) => CORE_NFS.includes(error.reporter ?? '') && error.start <= symptom.end && mayBeTheirs(error))
    .sort((a, b) => depthOf(b.about ?? b.reporter) - depthOf(a.about ?? a.reporter) || a.index - b.index)[0];
}

function fromError(symptom: Item, error: Item, capture: readonly string[]): Account {
  const label = nfLabel(error.reporter);
  return {
    nf: error.about ?? error.reporter,
    category: 'unexplained-error',
    title: `${symptom.procedure ? PROCEDURES[symptom.procedure].label : 'A request'} fails, after an error at the ${label}`,
    summary: `${asSentence(symptom.entry)} Just before, the ${label} logs: ${asSentence(error.quote ?? error.entry)}`,
    grounds: [
      ...ground('position', 'It is the deepest error at that moment.', error),
      ...unseen('What the error means.'),
    ],
    support: [error],
    collect: [...capture, `The ${label}'s log at debug level.`],
    remedy: manual(`Read the cited error of the ${label}. It may also be passing on another element's fault.`),
  };
}

function fromSymptom(scene: Scene, symptom: Item): Account {
  const { procedure, entry } = symptom;
  const missing = PLANES.filter((plane) => !scene.sees(plane)).map((plane) => plane.toUpperCase());
  const capture = missing.length > 0 ? [`A capture of ${listed(missing)} while it happens.`] : [];
  const grounds = [...ground('position', 'Only the failure itself is seen.', symptom), ...unseen('What led to it.')];
  const label = procedure ? PROCEDURES[procedure].label : 'Something';
  const [nf, meaning] = usualSource(symptom) ?? [];
  if (nf) {
    return {
      nf,
      category: 'unexplained-failure',
      title: `${label} fails, probably at the ${nfLabel(nf)}`,
      summary: `${asSentence(entry)} That points to the ${nfLabel(nf)}: ${meaning}.`,
      grounds,
      collect: [...capture, `The ${nfLabel(nf)}'s log for the same time.`],
      remedy: manual(
        `Check the ${nfLabel(nf)} before changing anything: a cause code alone does not say what is wrong with it.`,
      ),
    };
  }
  const error = is(symptom, 'failed', 'error-response') && errorBefore(scene, symptom);
  if (error) return fromError(symptom, error, capture);
  const isRegistration = procedure === 'registration';
  const suspects = isRegistration ? ['ausf', 'udm', 'udr', 'amf'] : ['smf', 'upf', 'amf'];
  return {
    nf: null,
    category: 'unknown',
    title: procedure ? `${label} fails, cause unknown` : 'A fault of unknown origin',
    summary: `I can't tell which element is at fault. ${entry}, and the evidence does not show why.`,
    grounds,
    rivals: (procedure ? suspects : []).map((each) =>
      rival(each, `A fault at the ${nfLabel(each)}`, 'Nothing in the evidence singles it out.'),
    ),
    collect: [
      ...capture,
      `The logs of the ${isRegistration ? 'AMF, AUSF, UDM and UDR' : 'AMF, SMF and UPF'} for the same time.`,
    ],
    remedy: manual('Change nothing yet. Collect what is listed, and drop it here with these files.'),
  };
}

/** For an event whose evidence shows no fault. */
export function nothingWrong({ verdict }: Facts): RootCause {
  const remedy = manual('Change nothing yet. Collect what is listed, and raise the incident again with it.');
  if (verdict === 'healthy') {
    return {
      ...BARE_CAUSE,
      nf: null,
      category: 'no-fault-found',
      title: 'No fault in the signalling',
      summary: 'Every procedure in the evidence completed, so the fault, if any, is not in this signalling.',
      collect: ['The user plane: a ping from the phone that fails, captured on N3 and N6.'],
      remedy,
    };
  }
  return {
    ...BARE_CAUSE,
    nf: null,
    category: 'unknown',
    title: 'Not enough evidence',
    summary: "I can't tell: the evidence shows no procedure that failed.",
    collect: ["A capture of N2, SBI and N4, or the AMF's and SMF's logs, while a phone fails."],
    remedy,
  };
}
