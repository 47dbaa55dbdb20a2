// The SIM and the database disagree on K, OPc or the sequence number (TS 33.102, clause 6.3).
import { overlap } from '../../evidence/evidence';
import { type Family, type Hypothesis, manual, rival, WEIGHT, whom } from '../hypothesis';
import { type Item, namesOthers, type Scene, supisOf } from '../scene';

const [MAC_FAILURE, SYNCH_FAILURE, NOT_5G] = ['5GMM 20', '5GMM 21', '5GMM 26'];
const T3520_SECONDS = 15;

export const subscriberKeys: Family = (scene) => {
  const failures = scene.failures('registration');
  const challenged = (cause: string): Item[] =>
    failures.filter((item) => item.values.challenge === cause || item.cause === cause);
  const resyncs = scene.of('ue-protocol').filter(({ cause }) => cause === SYNCH_FAILURE);
  // With a wrong key the UDM cannot verify the UE's resynchronisation, and the AMF ends it with a protocol error.
  const refusedResync = failures.filter(
    (item) =>
      item.cause === '5GMM 111' &&
      (item.values.challenge === SYNCH_FAILURE ||
        scene.alongside([item], 'ue-protocol').some((each) => resyncs.includes(each))),
  );
  const certain = [...challenged(MAC_FAILURE), ...challenged(NOT_5G), ...scene.of('key-mismatch')];
  const stuck = [
    ...scene.of('sqn-stuck'),
    ...challenged(SYNCH_FAILURE).filter(({ values }) => values.ending === 'Authentication reject'),
  ];
  const rejected = failures.filter(
    (item) => item.stage === 'authentication' && item.cause === undefined && !stuck.includes(item),
  );
  return [
    ...(certain.length + refusedResync.length > 0
      ? [wrongKey(scene, [...certain, ...refusedResync], certain.length > 0 ? WEIGHT.shown : WEIGHT.likely, resyncs)]
      : []),
    ...(stuck.length > 0 ? [sequenceNumber(stuck, resyncs, certain.length > 0)] : []),
    ...(rejected.length > 0 && certain.length === 0 && stuck.length === 0
      ? [wrongKey(scene, rejected, WEIGHT.likely, resyncs)]
      : []),
  ];
};

function wrongKey(scene: Scene, causes: readonly Item[], weight: number, resyncs: readonly Item[]): Hypothesis {
  const failures = scene.alongside(causes, 'failed').filter(({ stage }) => stage === 'authentication');
  const supis = supisOf(supisOf(causes).length > 0 ? causes : failures);
  const registered = scene.completions('registration');
  const othersWork = namesOthers(registered, supis);
  const separationBit = causes.every(({ cause, values }) => cause === NOT_5G || values.challenge === NOT_5G);
  const who = whom(supisOf(causes).length > 0 ? causes : failures);
  return {
    nf: 'udr',
    category: 'key-mismatch',
    title: separationBit ? 'Wrong AMF field in the subscription' : 'Wrong subscriber key',
    summary: separationBit
      ? `The challenge for ${who} lacks the 5G separation bit: the subscription's authentication management field should be 8000.`
      : `The key (K or OPc) stored for ${who} is not the one in the SIM, so authentication fails${othersWork ? ', while others register' : ''}.`,
    weight: othersWork ? weight : Math.min(weight, WEIGHT.likely + 0.1),
    causes,
    // A phone gives the network up when its T3520 runs out, whatever was wrong with the challenge.
    explains: scene
      .of('sqn-stuck')
      .filter((item) => causes.some((cause) => overlap(item, cause, item.reporter === 'ue' ? T3520_SECONDS + 5 : 1))),
    support: [
      ...(othersWork ? registered : []),
      ...resyncs.filter((item) => scene.alongside(causes, 'ue-protocol').includes(item)),
    ],
    breaks: ['registration'],
    healed: scene.recovered(causes, 'registration'),
    rivals: [
      // TS 33.102, clause 6.3.3: a SIM checks the MAC first, so one that complains of the SQN has the right key. Simulators do not.
      ...(causes.every(({ values, cause }) => values.resync || cause === '5GMM 111')
        ? [
            rival(
              'udm',
              'The key is right, the stored SQN is behind, and the UDM fails to resynchronise',
              'It looks the same. If the subscriber was edited lately and this is a real SIM, raise its SQN instead of reseeding.',
            ),
          ]
        : []),
      rival(
        'ue',
        'The SIM holds the wrong key',
        'The two ends cannot be told apart, and the database is the one that usually changed.',
      ),
    ],
    collect: ["The SIM's issued K and OP or OPc. Check that an OP was not entered as an OPc, or the reverse."],
    remedy:
      supis.length > 0
        ? { kind: 'reseed', supis, before: "keys that differ from the SIM's", after: "the SIM's issued keys" }
        : manual("Find the IMSI on the SIM, and compare its K and OPc with the database's."),
  };
}

function sequenceNumber(causes: readonly Item[], resyncs: readonly Item[], keyIsWrong: boolean): Hypothesis {
  return {
    nf: 'udr',
    category: 'sqn-out-of-step',
    title: 'SQN does not resynchronise',
    summary: `The sequence number stored for ${whom([...causes, ...resyncs])} is out of step with the SIM, and resynchronisation does not mend it.`,
    weight: keyIsWrong ? WEIGHT.likely : WEIGHT.inferred,
    causes: [...causes, ...resyncs],
    breaks: ['registration'],
    rivals: [
      rival(
        'ue',
        'The SIM rejects every sequence number',
        'Editing or reseeding a subscriber resets the stored one, which is far commoner.',
      ),
    ],
    remedy: manual(
      "Set the subscriber's SQN in the database above the SIM's, and check that the UDR can write it.",
      'Do not reseed: that resets the SQN again.',
    ),
  };
}
