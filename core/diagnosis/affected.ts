// Who failed for a cause.

import { is } from '../findings/observation';
import { mayBeSameRequest } from '../findings/request';
import { overlap } from '../findings/spans';
import { SESSION } from '../flows/procedure';
import type { RootCause } from './diagnosis';
import type { Hypothesis } from './hypothesis';
import { distinctAddresses } from './instances';
import { DIRECT, INDIRECT, type Item, only, type Scene } from './scene';
import type { Subscribers } from './subscribers';

/** Nobody repeats a release or a handover for its own sake. */
export const REPEATED = ['registration', SESSION] as const;

type Affected = Pick<RootCause, 'affected_cohorts' | 'affected_count' | 'affected_sample' | 'affected_concealed'>;

export function affectedBy(scene: Scene, hypothesis: Hypothesis, won: readonly Item[]): Affected {
  // A call that went unanswered is not yet a failed procedure, unless a log says which procedure it cost.
  const suffered = won.filter((item) => item.procedure || !is(item, ...DIRECT, ...INDIRECT, 'error-response'));
  const named = scene
    .supis([...suffered, ...unfinished(scene, hypothesis, won)])
    .without(ofSiblings(scene, hypothesis));
  const failures = only(won, 'failed');
  // A SUPI that only the UDM and UDR saw is behind one of the SUCIs that the AMF saw.
  const atAmf = scene.supis(failures.filter(({ reporter, plane }) => reporter === 'amf' || plane === 'n2'));
  const sucis = scene.subscribers(suffered).where((cohort) => !cohort.named);
  // A UE's own log names the subscribers whom the capture conceals.
  const uesTell = named.count > 0 && failures.some(({ reporter }) => reporter === 'ue');
  return {
    affected_cohorts: [...named.places].sort((a, b) => a - b),
    affected_count: named.count,
    affected_sample: named.sample,
    affected_concealed: uesTell ? 0 : Math.max(0, sucis.count - named.without(atAmf).count),
  };
}

/** Those whose procedure failed, or whose session was lost, and who have not completed that procedure since. */
export function notSeenToWork(scene: Scene, won: readonly Item[]): Subscribers {
  return scene.supis(
    only(won, 'failed', 'stranded').map(({ shares, procedure }) => ({
      shares: shares.filter(({ then_completed }) =>
        REPEATED.some((kind) => kind === procedure && !then_completed.includes(kind)),
      ),
    })),
  );
}

/** A log does not say which instance failed a subscriber. These are the ones whose calls went only to another. */
function ofSiblings(scene: Scene, { nf, causes }: Hypothesis): Subscribers {
  const calls = scene.about(nf, ...DIRECT, 'error-response');
  const siblings = distinctAddresses(calls).filter((address) => !causes.some((cause) => cause.address === address));
  const isOfInstance = causes.some(({ about, address }) => about === nf && address);
  const elsewhere = calls.filter(({ address = '' }) => isOfInstance && siblings.includes(address));
  return scene.supis(elsewhere).without(scene.supis(causes.filter(({ address }) => address)));
}

/** Logs often refuse a session without saying whose. Its owner asked for one at that moment, and is never seen to get it. */
function unfinished(scene: Scene, { breaks, nf }: Hypothesis, won: readonly Item[]): Pick<Item, 'shares'>[] {
  const unnamed = won.filter((item) => item.source === 'log' && item.shares.length === 0 && !is(item, ...DIRECT));
  const outcomesShow = nf === 'nssf' || scene.hasLogOf('smf');
  if (!breaks.includes(SESSION) || !outcomesShow) return [];
  return scene
    .alongside(unnamed, 'requested')
    .filter((request) => request.procedure === SESSION && unnamed.every((item) => mayBeSameRequest(item, request)))
    .map(({ shares }) => ({ shares: shares.filter((share) => unnamed.some((item) => overlap(item, share))) }));
}
