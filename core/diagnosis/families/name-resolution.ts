// A caller finds no address for the name that it was given.
import { endOf } from '../../findings/spans';
import { nfLabel } from '../../flows/nf';
import { listed, unique } from '../../wording';
import { ground, rival, unseen } from '../grounds';
import { type Family, manual, needing, OUTAGES } from '../hypothesis';
import { DIRECT, INDIRECT, type Item, type Scene } from '../scene';

/** The caller died of it as it started, and has got further since. */
function hasStartedSince(scene: Scene, failure: Item): boolean {
  const { reporter, end } = failure;
  const died = scene.about(reporter, 'crash', 'startup-failed').some((exit) => end > 0 && Math.abs(exit.end - end) < 1);
  return died && scene.readyAfter(reporter, [failure]) !== undefined;
}

export const nameResolution: Family = (scene) => {
  const failures = scene.of('undelivered').filter(({ unresolved }) => unresolved);
  return [...Map.groupBy(failures, ({ about }) => about)].flatMap(([target, own]) => {
    // Docker and Kubernetes withdraw the name of what is not running, so its own reason for that goes deeper.
    if (
      target !== null &&
      scene.about(target, 'left', 'crash', 'stopped', 'startup-failed', 'config-invalid').length > 0
    )
      return [];
    const names = listed(unique(own.flatMap(({ address }) => address ?? []))) || 'a name';
    const callers = listed(unique(own.flatMap(({ reporter }) => (reporter ? nfLabel(reporter) : [])))) || 'caller';
    const starts = target === null ? [] : scene.about(target, 'ready');
    // Where the look-ups have no stamps, they are taken to be of the same moment as the rest of the evidence.
    const running = starts.filter(({ end }) => endOf(own) === 0 || end < endOf(own));
    const back =
      [...starts, ...scene.about(target, 'alive')].some(({ end }) => endOf(own) > 0 && end > endOf(own)) ||
      own.every((failure) => hasStartedSince(scene, failure));
    const label = nfLabel(target);
    const isDns = running.length > 0 || target === null;
    return {
      nf: isDns ? 'dns' : target,
      category: 'name-resolution',
      title: `No address for ${names}`,
      summary: `The ${callers} cannot resolve ${names}${running.length > 0 ? `, although the ${label} is running` : ''}.`,
      grounds: [
        ...ground(target === null ? 'position' : 'shown', 'The look-up of the name fails.', own),
        ...ground('contrast', `The ${label} itself has started.`, running),
        ...unseen(`Whether the ${label} is running.`, running.length === 0),
      ],
      supersedes: [...OUTAGES, 'unknown'],
      causes: own,
      explains: scene.about(target, ...DIRECT, ...INDIRECT),
      support: running,
      breaks: needing(target),
      forEveryone: true,
      over: back,
      rivals: [
        rival(own[0]?.reporter ?? null, 'The name in its configuration is wrong', 'A wrong name looks the same.'),
        ...(isDns
          ? []
          : [rival('dns', 'The resolver fails', 'The name of a stopped container is the commoner cause.')]),
      ],
      collect: [`A look-up of ${names}, and of another name, from where the ${callers} runs.`],
      remedy: manual(
        ...(running.length > 0
          ? []
          : [`Check that the ${label} is running, and on the same network as the ${callers}.`]),
        `Check that ${names} is the right name. If no name resolves from there, mend the DNS service or the way to it.`,
      ),
    };
  });
};
