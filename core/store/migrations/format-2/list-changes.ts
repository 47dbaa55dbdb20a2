import { isDeepStrictEqual } from 'node:util';
import type { Database } from 'better-sqlite3';
import { reshape, type Step, type Stored } from '../step';

const EXECUTED = ['approved-executed', 'execution-failed', 'interrupted'];

const changesNetwork = ({ action }: Stored): boolean => action !== 'observe_only' && action !== 'rerun_capture';

function proposalsOf(database: Database, id: string): Stored[] {
  return database
    .prepare('SELECT state, cause, data FROM proposals WHERE incident_id = ? ORDER BY position')
    .all(id)
    .map(({ state, cause, data }: Stored) => ({ ...JSON.parse(data), state, cause }));
}

/** `later` are the executed proposals after it. */
function standingOf(change: Stored, later: readonly Stored[]): string {
  const rollbacks = later.flatMap(({ action, args }, at) =>
    isDeepStrictEqual(change.rollback, { action, args }) ? standingOf(later[at], later.slice(at + 1)) : [],
  );
  if (rollbacks.includes('in-force')) return 'rolled-back';
  return rollbacks.includes('uncertain') || change.state !== 'approved-executed' ? 'uncertain' : 'in-force';
}

/** Format 1 kept one action, with no title. The rest is in the incident's proposals, where those are at hand. */
function listIn(episode: Stored, proposals: readonly Stored[]): void {
  const { action, args, decision: state } = episode;
  const own = proposals.find((each) => each.action === action && isDeepStrictEqual(each.args, args));
  const subject = args.nf ?? args.imsi ?? args.path ?? args.name ?? episode.nf;
  episode.title = own?.title ?? (action && [action, changesNetwork(episode) && subject].filter(Boolean).join(' '));
  const known = own ? proposals : [{ action, args, state, cause: 0, title: episode.title }];
  const executed = EXECUTED.includes(state) ? known.filter((each) => EXECUTED.includes(each.state)) : [];
  episode.changes = executed.flatMap((each, at) =>
    each.cause === 0 && changesNetwork(each)
      ? { action: each.action, args: each.args, title: each.title, standing: standingOf(each, executed.slice(at + 1)) }
      : [],
  );
}

const recalledIn = ({ similar, seen_before }: Stored): Stored[] => [...similar, ...seen_before];

export const listChanges: Step = {
  database(database) {
    const list = (episode: Stored): void => listIn(episode, proposalsOf(database, episode.incident_id));
    reshape(database, 'episodes', 'true', list);
    reshape(database, 'checkpoints', "stage = 'advice'", (advice) => recalledIn(advice).forEach(list));
  },
  export({ incident }) {
    for (const episode of recalledIn(incident)) listIn(episode, []);
  },
};
