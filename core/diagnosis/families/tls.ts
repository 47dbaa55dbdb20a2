// Two ends do not get through the TLS handshake.
import { nfLabel } from '../../flows/nf';
import { ground, rival } from '../grounds';
import { type Family, manual, needing, OUTAGES } from '../hypothesis';
import { firstOf, INDIRECT } from '../scene';

export const tls: Family = (scene) =>
  [...Map.groupBy(scene.of('tls-failed'), ({ about, reporter }) => about ?? reporter)].map(([nf, own]) => {
    const caller = own.find(({ about, reporter }) => about && reporter)?.reporter ?? null;
    const between = caller ? `between the ${nfLabel(caller)} and the ${nfLabel(nf)}` : `at the ${nfLabel(nf)}`;
    return {
      nf,
      category: 'tls-failure',
      title: `TLS fails ${between}`,
      summary: `TLS fails ${between}: ${firstOf(own, 'reason') ?? 'the handshake is refused'}.`,
      grounds: ground(caller ? 'shown' : 'position', 'A log says why the handshake failed.', own),
      supersedes: [...OUTAGES, 'unknown'],
      causes: own,
      explains: scene.about(nf, ...INDIRECT),
      breaks: needing(nf),
      forEveryone: true,
      rivals: [
        rival(caller, "The caller's scheme, trusted authorities or clock are wrong", 'Either end can be at fault.'),
      ],
      collect: [`The ${nfLabel(nf)}'s certificate, and the TLS settings of both ends.`],
      remedy: manual(
        'Make both ends agree on http or https. Check that the certificate is in date, names the address that is called, and is signed by an authority that the caller trusts.',
      ),
    };
  });
