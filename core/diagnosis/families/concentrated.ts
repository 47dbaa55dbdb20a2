// Whatever the failure is, it keeps to one instance or one gNB while the others serve the same procedure.
import { describeConcentration } from '../../findings/sentences';
import { PROCEDURES } from '../../flows/procedure';
import { listed } from '../../wording';
import { ground, rival, unseen } from '../grounds';
import { type Family, manual } from '../hypothesis';

export const concentrated: Family = (scene) => {
  const located = scene.of('failed').flatMap((failure) => {
    const where = failure.concentrations?.find(({ nf }) => nf !== undefined);
    return where?.nf && failure.procedure ? { failure, where, nf: where.nf, procedure: failure.procedure } : [];
  });
  return [...Map.groupBy(located, ({ where }) => where.places.join()).values()].map((own) => {
    const [{ where, nf, procedure }] = own as [(typeof own)[number]];
    const [causes, place] = [own.map(({ failure }) => failure), listed(where.places)];
    return {
      nf,
      category: 'concentrated-failure',
      title: `${PROCEDURES[procedure].label} fails on ${place}`,
      summary: `${PROCEDURES[procedure].label} fails on ${place}, and works elsewhere at the same time.`,
      grounds: [...ground('fits', describeConcentration(where), causes), ...unseen('What is wrong there.')],
      supersedes: ['unknown', 'unexplained-failure', 'misbehaving-ue'],
      causes,
      breaks: [procedure],
      rivals: [rival('transport', 'The path to it', 'It would keep to the same place.')],
      collect: [`The log and the configuration of ${place}, to compare with one that works.`],
      remedy: manual(`Compare ${place} with one that works: its log, its configuration and the path to it.`),
    };
  });
};
