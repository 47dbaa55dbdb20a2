import type { Step, Stored } from '../step';

const EXECUTED = ['approved-executed', 'execution-failed', 'interrupted'];
const CHANGES_NOTHING = ['observe_only', 'rerun_capture'];
const HAS_NO_ROLLBACK = [...CHANGES_NOTHING, 'restart_nf', 'reseed_subscriber'];

/** An export of format 1 held one proposal whole, a line on each that was done with, and a journal entry for all. */
function listed({ journal, proposal, proposal_state, earlier_proposals }: Stored): Stored[] {
  const made: Stored[] = journal.filter(({ kind }: Stored) => kind === 'proposed');
  const current = made.findLastIndex(({ hash }) => hash === proposal?.hash);
  const earlier: Stored[] = [...earlier_proposals];
  return made.map(({ hash, text }, at) => {
    if (at === current) return { ...proposal, state: proposal_state, shown: proposal };
    const known =
      earlier[0]?.hash === hash ? earlier.shift() : { state: 'waiting', title: text.replace(/^Proposed: /, '') };
    return { ...known, hash, shown: null };
  });
}

/** A rollback of format 1 always undid the last execution that had one. */
function noteEffects(proposals: Stored[]): void {
  for (const [at, each] of proposals.entries()) {
    const hasRun = EXECUTED.includes(each.state);
    const isWhole = each.state === 'approved-executed';
    each.standing = hasRun && !CHANGES_NOTHING.includes(each.action) ? (isWhole ? 'in-force' : 'uncertain') : null;
    const undone = proposals
      .slice(0, at)
      .findLastIndex(({ standing, action }) => standing && !HAS_NO_ROLLBACK.includes(action));
    each.undoes = each.action?.startsWith('restore_') && undone !== -1 ? undone : null;
    // Back along the chain: what this undid is rolled back, what that had undone is in force again, and so on.
    for (let [link, isUndone] = [proposals[each.undoes], true]; hasRun && link; link = proposals[link.undoes]) {
      link.standing = isWhole ? (isUndone ? 'rolled-back' : 'in-force') : 'uncertain';
      isUndone = !isUndone;
    }
  }
}

function noteTurns(proposals: Stored[], journal: Stored[]): void {
  const left = proposals.filter(({ state }) => !['waiting', 'dropped', 'replaced'].includes(state));
  const decisions = journal.filter(({ kind, hash }) => (kind === 'approved' || kind === 'rejected') && hash);
  for (const [turn, { hash }] of decisions.entries()) {
    const decided = left.find((each) => each.hash === hash && each.turn === undefined);
    if (decided) decided.turn = turn;
  }
}

export const listProposals: Step = {
  export({ incident }) {
    const proposals = listed(incident);
    noteEffects(proposals);
    noteTurns(proposals, incident.journal);
    const position = proposals.findIndex(({ shown }) => shown);
    Object.assign(incident, {
      proposals: proposals.map(({ title, hash, state, turn = null, undoes, standing, shown }) => ({
        title,
        hash,
        state,
        turn,
        undoes,
        standing,
        can_undo: false,
        shown,
      })),
      position: position === -1 ? null : position,
      is_checking: false,
    });
  },
};
