import type { Citation } from '../../findings/citation';
import { is } from '../../findings/observation';
import { endOf, momentsOf, startOf } from '../../findings/spans';
import { nfLabel, RESTARTABLE } from '../../flows/nf';
import { ground, ownWord, unseen } from '../grounds';
import { type Family, manual, needing, OUTAGES } from '../hypothesis';
import { presenceBefore } from '../life';
import { firstOf, type Item, type Scene } from '../scene';
import { setOffBy } from '../waiting';

/** Reading its configuration and opening its sockets takes no longer. */
const STARTING_SECONDS = 5;
/** Within this, a lab or a core has met its everyday messages. */
const STEADY_SECONDS = 300;

function diedStarting(scene: Scene, started: Item, crashes: readonly Item[]): boolean {
  const [died, readiness] = [endOf(crashes), momentsOf(scene.about(started.about, 'ready'))];
  return momentsOf([started]).some(
    (time) =>
      died >= time && died - time < STARTING_SECONDS && !readiness.some((ready) => ready >= time && ready <= died),
  );
}

const describeExit = (isKnown: boolean): string => (isKnown ? 'crashed' : 'stopped on a fatal error');

/** Otherwise it may have died as it started, and would again. */
function hadBeenUp(scene: Scene, nf: string, own: readonly Item[]): boolean {
  const isAtWork = (item: Item): boolean =>
    item.reporter === nf && is(item, 'started', 'ready', 'requested', 'completed', 'failed', 'unanswered');
  return (
    scene.items.some((item) => isAtWork(item) && item.start <= endOf(own)) ||
    presenceBefore({ scene, nf, own }).length > 0
  );
}

/** Since its latest start, or else since its log begins. */
function secondsUp(scene: Scene, nf: string, own: readonly Item[]): number {
  const starts = scene.about(nf, 'started', 'ready').filter(({ start }) => start <= endOf(own));
  const logs = scene.facts.sources.filter((source) => source.kind === 'log' && source.elements.includes(nf));
  const since = starts.length > 0 ? endOf(starts) : startOf(logs);
  return since > 0 ? endOf(own) - since : 0;
}

/** A program that faults on everyday work does so again. A restart is for what is shown to be rare, or to come from outside. */
function isUnlikelyAgain(
  scene: Scene,
  nf: string,
  own: readonly Item<'crash'>[],
  trigger: string | undefined,
): boolean {
  const wasKilled = own.every(({ unit }) => unit !== undefined);
  return wasKilled || trigger !== undefined || secondsUp(scene, nf, own) >= STEADY_SECONDS;
}

const ROUTE_STEPS = [
  "Its host has lost the interface or the route that it sends on, as when a lab's network is taken down. Check with ip address and ip route.",
  'Bring that back first, and then start it.',
];

function stepsAfter(isStarting: boolean, isDown: boolean): string[] {
  return [
    isStarting
      ? 'Check its configuration and what it needs at start-up: the cited lines name the step that failed.'
      : 'Keep the cited lines and any core dump, and look for a release that fixes it.',
    isDown
      ? 'Starting it again brings it back only until the same thing happens, which may be at once.'
      : 'A restart clears nothing: it will fail again when the same thing happens.',
  ];
}

/** An assertion says only which check failed. The error that it logs first says why. */
function errorBefore(scene: Scene, [first]: readonly Item[]): Item | undefined {
  const [died] = first?.citations ?? [];
  if (!first || !died || !('line' in died)) return undefined;
  const isJustAbove = (cited: Citation | undefined): boolean =>
    cited !== undefined && 'line' in cited && cited.file === died.file && cited.line === died.line - 1;
  return scene
    .of('error')
    .find(
      ({ reporter, citations, start }) =>
        reporter === first.reporter && first.start - start < 1 && isJustAbove(citations[0]),
    );
}

export const crash: Family = (scene) =>
  [...Map.groupBy(scene.of('crash'), ({ about }) => about)].map(([nf, own]) => {
    const who = nf ? nfLabel(nf) : (firstOf(own, 'unit') ?? firstOf(own, 'program') ?? 'program');
    const [fatal, known] = [
      own.filter(({ unexplained }) => unexplained),
      own.filter(({ unexplained }) => !unexplained),
    ];
    const causes = [...known, ...fatal];
    const back = scene.readyAfter(nf, own);
    const repeats = own.some(({ count }) => count > 1);
    const survived = own.every(({ caught }) => caught);
    const what = survived ? 'panicked on a request' : describeExit(known.length > 0);
    const said = firstOf(own, 'reason') ?? causes[0]?.quote?.replace(/[.!]$/, '');
    const before = errorBefore(scene, causes)?.quote?.replace(/[.!]$/, '');
    const trigger = setOffBy(scene, nf, startOf(own));
    const start = scene.about(nf, 'started').find((each) => nf !== null && diedStarting(scene, each, own));
    const isDown = !back && !repeats && !start && !survived && known.length > 0;
    const lostRoute = firstOf(own, 'errno') === 'ENETUNREACH';
    const mayRestart =
      nf &&
      RESTARTABLE.includes(nf) &&
      isDown &&
      !lostRoute &&
      hadBeenUp(scene, nf, own) &&
      isUnlikelyAgain(scene, nf, own, trigger);
    const steps = lostRoute ? ROUTE_STEPS : stepsAfter(start !== undefined, isDown);
    return {
      nf,
      category: 'crash',
      title: `${who} ${what}`,
      summary: `The ${who} ${what}${start ? ' as it started' : ''}${repeats ? ' more than once' : ''}: ${said}.${before ? ` Just before, it logged: ${before}.` : ''}${trigger ? ` The ${nfLabel(trigger)} had just stopped answering.` : ''}${back ? ' It is running again.' : ''}`,
      grounds: [
        ...(known.length > 0
          ? ownWord(nf, 'Its log shows the crash.', known)
          : ground(nf ? 'fits' : 'position', 'It logs an error as fatal.', fatal)),
        ...unseen('What made several elements crash at once.', !trigger && scene.alongside(own, 'crash').length > 0),
        ...unseen('What the network had just sent it.', nf === 'ue' && !start),
      ],
      supersedes: known.length > 0 ? [...OUTAGES, 'restarted-peer', 'start-up-failure'] : ['missing-nf'],
      causes: [...causes, ...scene.troublesAbout(nf)],
      explains: scene.about(nf, 'restarted', 'startup-failed'),
      support: [
        ...scene.alongside(own, 'error').filter(({ reporter }) => reporter === nf),
        ...[start, back].filter((item) => item !== undefined),
      ],
      // A phone that crashes is no reason for the core to refuse anyone.
      breaks: nf === 'ue' ? [] : needing(nf),
      forEveryone: true,
      follows: trigger,
      over: back !== undefined,
      collect: ['What it was handling at that moment: a capture, or its log at debug level.'],
      remedy: mayRestart ? { kind: 'restart', nf } : manual(...steps),
    };
  });
