import { nfLabel } from '../../flows/nf';
import { type Family, manual, needing, WEIGHT } from '../hypothesis';

export const restartedPeer: Family = (scene) =>
  [...Map.groupBy(scene.of('restarted'), ({ about }) => about)].map(([nf, own]) => ({
    nf,
    category: 'restarted-peer',
    title: `${nfLabel(nf)} restarted`,
    summary: `The ${nfLabel(nf)} restarted, and lost the sessions that it held. It is running again.`,
    weight: WEIGHT.shown + 0.02,
    causes: [...own, ...scene.troublesAbout(nf).filter(({ start }) => own.some(({ end }) => start <= end + 1))],
    explains: scene.about(nf, 'error-response').filter(({ cause }) => cause === 'PFCP 65'),
    breaks: needing(nf),
    forEveryone: true,
    healed: true,
    collect: [`The ${nfLabel(nf)}'s log from just before, to learn why.`],
    remedy: manual(
      `Find out why the ${nfLabel(nf)} restarted. Phones whose sessions it lost need to set them up again.`,
    ),
  }));
