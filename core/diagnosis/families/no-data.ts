// Sessions come up, and their traffic goes unanswered.

import { ROUND_TRIP } from '../../findings/kpis';
import type { Stop } from '../../findings/observation';
import { endOf } from '../../findings/spans';
import { describeScope } from '../../findings/traffic/sentences';
import { counted } from '../../wording';
import type { Side } from '../diagnosis';
import { ground, unseen } from '../grounds';
import { type Family, type Hypothesis, manual } from '../hypothesis';
import { asRecovered } from '../recovery';
import type { Scene } from '../scene';
import { ACCOUNTS } from './no-data-accounts';
import type { Silence } from './no-data-accounts/account';
import { ofOneHost } from './no-data-accounts/beyond-upf';

/** Other traffic is answered all through these, so an answer does not show them to be over. */
const PARTIAL: readonly Stop[] = ['dns', 'dns-stopped', 'dns-fails', 'large-packets', 'tcp', 'ipv6', 'loss'];

export const noData: Family = (scene) => {
  const alike = Map.groupBy(
    scene.of('no-data'),
    ({ stop, about, address, via }) => `${stop} ${about} ${address ?? via}`,
  );
  return [...[...alike.values()].map((causes) => hypothesisOf(scene, causes)), ...slowTraffic(scene)];
};

function hypothesisOf(scene: Scene, causes: readonly Silence[]): Hypothesis {
  const [first] = causes as [Silence];
  const own = ACCOUNTS[first.stop](first, scene);
  const { collect, doubt, ...account } = first.one_host && !first.expected ? ofOneHost(own) : own;
  const hit = scene.subscribers(causes);
  const carried = scene.of('carried');
  const isTotal = !PARTIAL.includes(first.stop);
  const again = carried.filter(
    ({ shares }) => isTotal && hit.someIn({ shares: shares.filter(({ end }) => end > endOf(causes)) }),
  );
  const haveAllRecovered = again.length > 0 && hit.without(scene.subscribers(again)).count === 0;
  const sessions = causes.reduce((sum, { count }) => sum + count, 0);
  const hypothesis: Hypothesis = {
    ...account,
    summary: `${first.entry}, in ${counted(sessions, 'session')}.${first.scope ? ` ${describeScope(first.scope)}` : ''}${doubt ? ` ${doubt}` : ''}`,
    grounds: [
      ...ground(doubt ? 'position' : 'fits', 'That is where the packets are last seen.', causes),
      ...ground('contrast', `It works on another ${first.scope?.by}.`, !doubt && first.scope && causes),
      ...unseen('The same packets further on.', collect !== undefined),
    ],
    supersedes: ['unknown', 'unexplained-error', 'unanswered-paging'],
    causes,
    explains: first.stop === 'paged' ? scene.failures('paging').filter((each) => hit.someIn(each)) : [],
    support: carried,
    breaks: [],
    comparison: sidesOf(first),
    over: haveAllRecovered || (isTotal && causes.every(({ answered_since }) => answered_since)),
    collect: collect ? [collect] : [],
  };
  // An outage is worded as past already.
  return hypothesis.over && account.category !== 'traffic-outage' ? asRecovered(hypothesis) : hypothesis;
}

/** The odd one is the furthest point to which nothing came back, unless all saw the same. */
function sidesOf({ points = [] }: Silence): Side[] {
  const dry = points.findLast(({ down }) => down === 0);
  const isAllAlike = points.every(({ up, down }) => up === dry?.up && down === 0);
  return points.map((point) => ({
    holder: `Packets on ${point.name}`,
    value: `${point.up.toLocaleString('en')} up, ${point.down.toLocaleString('en')} down`,
    odd: point === dry && !isAllAlike,
  }));
}

/** A round trip also depends on where people go, so it is only a hint. */
function slowTraffic(scene: Scene): Hypothesis[] {
  const causes = scene.of('slow').filter(({ leg }) => leg === ROUND_TRIP);
  if (causes.length === 0) return [];
  return [
    {
      nf: null,
      category: 'slow-traffic',
      title: 'Traffic slow',
      summary: "The phones' traffic takes over twice its baseline time from N3 to the far hosts and back.",
      grounds: ground('position', 'The round trip is longer than in the baseline.', causes),
      supersedes: ['unknown'],
      causes,
      breaks: [],
      collect: ["The UPF's load, and a ping from its host to the gNB and to a far host."],
      remedy: manual('Find the queue or the link that delays it: tc -s qdisc on the UPF, and mtr -n to a far host.'),
    },
  ];
}
