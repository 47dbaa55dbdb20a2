import { unique } from '../../wording';
import { ground, rival } from '../grounds';
import { act, type Family, manual, needing, OUTAGES } from '../hypothesis';

export const networkPolicy: Family = (scene) =>
  scene
    .of('policy-blocks')
    .filter(({ alarm }) => alarm)
    .map((item) => {
      const { policy, path, peers: ends, has_scp } = item;
      const lost = scene
        .of('undelivered', 'unanswered')
        .filter(({ about, reporter }) => ends.includes(about ?? '') && ends.includes(reporter ?? ''));
      const mayBeUnused = has_scp && lost.length === 0;
      return {
        nf: item.about,
        category: 'blocked-by-policy',
        title: `NetworkPolicy blocks ${path}`,
        summary: `${item.entry}.`,
        grounds: [
          ...ground(mayBeUnused ? 'fits' : 'stated', "The cluster's policies do not allow these calls.", item),
          ...ground('shown', 'Calls between the two are lost.', lost),
        ],
        supersedes: [...OUTAGES, 'blocked-path'],
        causes: [item, ...lost],
        breaks: ends.includes('smf') && ends.length === 2 ? needing('smf') : unique(ends.flatMap(needing)),
        forEveryone: true,
        rivals: mayBeUnused
          ? [
              rival(
                'scp',
                'These calls go through the SCP, and need no direct path',
                "The caller's configuration names no SCP.",
              ),
            ]
          : [],
        remedy: policy
          ? act(
              'delete_networkpolicy',
              { networkpolicy: policy },
              'Both ends are running, so a restart would not help. Without this policy the calls get through.',
            )
          : manual(
              `Add a rule that allows ${path}. Several policies select those pods, so deleting one would change nothing.`,
            ),
      };
    });
