// The UDM cannot take the concealment off a SUCI (TS 33.501, clause 6.12).
import { type Family, manual, reconfigure, rival, WEIGHT } from '../hypothesis';
import { valueIn } from '../scene';

export const suciKeys: Family = (scene) => {
  const badFiles = scene.of('suci-key-invalid');
  const undecoded = scene.of('suci-undecodable');
  if (badFiles.length + undecoded.length === 0) return [];
  const stated = undecoded.some(({ source }) => source === 'log') || badFiles.length > 0;
  const key = valueIn(scene.alongside(undecoded, 'failed'), 'suci_key');
  const registered = scene.completions('registration');
  const sameKeyWorks = registered.filter(({ values }) => key !== undefined && values.suci_key === key);
  const common = { category: 'suci-key', causes: [...badFiles, ...undecoded], breaks: ['registration'] as const };
  if (
    sameKeyWorks.length > 0 &&
    badFiles.length === 0 &&
    sameKeyWorks.some(({ end }) => undecoded.some(({ start }) => end > start - 60))
  ) {
    return [
      {
        ...common,
        nf: 'ue',
        title: 'SIM conceals with a wrong key',
        summary: `The UDM cannot decrypt some SUCIs, while others made with the same key id (${key}) work: those SIMs hold a wrong public key.`,
        weight: WEIGHT.inferred,
        support: sameKeyWorks,
        rivals: [rival('udm', "The UDM's private key is wrong", 'It decrypts other SUCIs with that key.')],
        remedy: manual("Give these SIMs the home network public key that matches the UDM's."),
      },
    ];
  }
  const file = valueIn(badFiles, 'file');
  const udrInView = scene.facts.elements.some(({ nf }) => nf === 'udr');
  return [
    {
      ...common,
      nf: 'udm',
      title: 'UDM cannot decrypt SUCIs',
      summary: file
        ? `The UDM could not load its home network key ${file}, so it cannot decrypt the SUCIs that use it.`
        : `The UDM cannot decrypt concealed SUCIs${key ? ` (${key})` : ''}, and never asks the UDR: its home network private key does not match the SIMs' public key.`,
      weight: stated
        ? WEIGHT.shown + 0.03
        : udrInView && scene.alongside(undecoded, 'subscriber-unknown').length === 0
          ? WEIGHT.inferred
          : WEIGHT.hinted + 0.1,
      excuse: 'The UDM asked the UDR, so it had decrypted the SUCI.',
      support: [...registered, ...scene.alongside(badFiles, 'error').filter(({ reporter }) => reporter === 'udm')],
      rivals: [
        rival(
          'ue',
          'The SIMs hold a wrong public key',
          'No SUCI with this key is seen to work, and the UDM is the end that usually changed.',
        ),
        rival('udr', 'The subscribers are missing', 'The UDR was never asked for them.'),
      ],
      remedy: file
        ? manual(
            `Write the same private key to ${file} in PEM form. A new key would not match the SIMs.`,
            'Then restart the UDM.',
          )
        : reconfigure(
            'udm',
            'Give it, under the key id that the SIMs use, the private key that matches their public key.',
          ),
    },
  ];
};
