// Both ends are running, and what one sends does not reach the other.

import { endOf, overlap, startOf } from '../../findings/spans';
import { depthOf, nfLabel, PLUMBING } from '../../flows/nf';
import { EPISODE_GAP_SECONDS } from '../../logs/clock';
import { ground, rival } from '../grounds';
import { type Hypothesis, manual, needing } from '../hypothesis';
import { DIRECT, type Direct, type Item, type Scene } from '../scene';
import { WAIT_SECONDS } from '../waiting';

export interface Outage {
  readonly nf: string | null;
  /** The calls to it that failed. */
  readonly own: readonly Direct[];
  readonly signs: readonly Item<'alive'>[];
  readonly isBack: boolean;
  /** It and its callers, in words. */
  readonly peer: string;
  readonly callers: string;
}

/** What shows that the silent end is running all the same. */
function proofOfLife(scene: Scene, { nf, own, signs, isBack }: Outage): Item | undefined {
  if (own.some(({ signal }) => signal === 'refused')) return undefined;
  const active = signs.find(({ source, end }) => source === 'pcap' && end > startOf(own) + 3);
  if (own.some(({ signal }) => signal === 'undelivered')) return active;
  if (isBack) return undefined;
  // PFCP runs on UDP, which acknowledges nothing. There it shows as two ends that each find the other silent.
  const onWire = own.filter(({ source }) => source === 'pcap');
  if (active?.plane === 'n4' && onWire.length > 0 && onWire.every(({ plane }) => plane === 'n4')) return active;
  return nf === 'upf'
    ? scene.about('smf', ...DIRECT).find((theirs) => theirs.reporter === nf && isOfSameSilence(theirs, own))
    : undefined;
}

/** A UPF may say it only once. One that said it midway, hours ago, may have been stopped since. */
function isOfSameSilence(theirs: Item, own: readonly Item[]): boolean {
  const beganTogether = Math.abs(theirs.start - startOf(own)) < 2 * WAIT_SECONDS;
  const isRecent = endOf(own) - theirs.end < EPISODE_GAP_SECONDS;
  return own.some((ours) => overlap(ours, theirs, WAIT_SECONDS)) && (beganTogether || isRecent);
}

export function blockedPath(scene: Scene, outage: Outage): Omit<Hypothesis, 'causes'> | undefined {
  const proof = proofOfLife(scene, outage);
  if (!proof) return undefined;
  const { nf, own, peer, callers } = outage;
  const caller = own.find(({ reporter }) => reporter)?.reporter ?? null;
  // Either end may hold the filter. The inner one is named, since the outer one still serves its other peers.
  const [blamed, other] =
    depthOf(caller) > depthOf(nf) && !PLUMBING.includes(caller ?? '') ? [caller, nf] : [nf, caller];
  return {
    nf: blamed,
    breaks: needing(blamed),
    category: 'blocked-path',
    // Where each end finds the other silent, the far end's complaint is of the same fault.
    supersedes: proof.alarm ? ['missing-nf', 'silent-peer'] : ['missing-nf'],
    explains: proof.alarm ? [proof] : [],
    title: `Path from ${callers} to ${nfLabel(nf)} blocked`,
    summary: `Packets from the ${callers} do not reach the ${peer}, although it is running${proof.source === 'pcap' ? ' and talks to others' : ''}: something on that path drops them.`,
    grounds: ground('contrast', `The ${nfLabel(nf)} is running, and yet these calls do not get through.`, [
      proof,
      ...own,
    ]),
    support: [proof],
    rivals: [
      rival(
        other,
        `A filter at the ${nfLabel(other)}'s end`,
        'The evidence cannot tell which end drops the packets. Check both.',
      ),
    ],
    collect: [`The firewall rules, network policies and routes between the ${callers} and the ${nfLabel(nf)}.`],
    remedy: manual(
      `Find and remove what drops traffic from the ${callers} to the ${peer}: a firewall rule, a network policy or a route. Both ends are running, so a restart would not help.`,
    ),
  };
}
