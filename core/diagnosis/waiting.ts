// An element that says nothing may be healthy, and queued behind one of its own calls.
import { callOf } from '../findings/observation';
import { overlap, startOf } from '../findings/spans';
import { dependsOn, depthOf } from '../flows/nf';
import { DIRECT, type Item, type Scene } from './scene';

/** How long a caller commonly waits for an answer. */
export const WAIT_SECONDS = 11;
/** A call that failed can leave its caller stuck, for as long as the phone goes on retrying. */
const STUCK_SECONDS = 60;

/** A frozen or dead element neither talks to others nor writes to its log. */
function ranAfter(scene: Scene, nf: string, time: number): boolean {
  const signs = [
    ...scene.items.filter(({ source, reporter }) => source === 'log' && reporter === nf),
    ...scene.about(nf, 'alive').filter(({ how }) => how === 'active'),
  ];
  return signs.some(({ end }) => end > time);
}

/** The call of its own that keeps `nf` from answering `own`. */
export function blockedOn(scene: Scene, nf: string | null, own: readonly Item[]): Item | undefined {
  if (nf === null || own.some(({ signal }) => signal !== 'unanswered')) return undefined;
  const since = startOf(own);
  const isRunning = ranAfter(scene, nf, since) && scene.about(nf, 'dropped', 'left').length === 0;
  const isOwnCall = (item: Item): boolean =>
    item.reporter === nf || (nf === 'scp' && !('relayed' in item && item.relayed));
  const holdsItUp = (item: Item): boolean =>
    item.about !== nf && dependsOn(nf, item.about ?? 'nrf') && !callOf(item)?.registers && !callOf(item)?.incidental;
  return scene
    .of(...DIRECT, 'not-discovered', 'database-unreachable')
    .filter((deeper) => isOwnCall(deeper) && holdsItUp(deeper) && deeper.start <= since + WAIT_SECONDS)
    .find((deeper) => own.some((item) => overlap(item, deeper)) || (isRunning && deeper.end > since - STUCK_SECONDS));
}

/** The calls that go unanswered further up, because `nf` is away. */
export function queuedBehind(scene: Scene, nf: string | null): Item[] {
  return scene
    .of('unanswered')
    .filter(({ about }) => about !== null && nf !== null && dependsOn(about, nf) && !dependsOn(nf, about))
    .filter(({ about }) => blockedOn(scene, about, scene.about(about, ...DIRECT)) !== undefined);
}

/** An SMF with no UPF says that it has no address to give. */
export function addressesLostWith(scene: Scene, nf: string | null): Item[] {
  return nf === 'upf' ? scene.of('pool-exhausted') : [];
}

/** The deepest element that `nf` needs and that fell silent just before `nf` died, at `time`. */
export function setOffBy(scene: Scene, nf: string | null, time: number): string | undefined {
  return scene
    .of('unanswered', 'undelivered', 'dropped')
    .filter(({ start }) => start < time && start > time - 2 * WAIT_SECONDS)
    .flatMap(({ about }) => (nf !== null && about !== null && dependsOn(nf, about) ? about : []))
    .sort((a, b) => depthOf(b) - depthOf(a))[0];
}
