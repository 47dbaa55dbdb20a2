// The three answers that are worse than any number of "I can't tell".
import type { Verdict } from '../findings/facts';
import type { Answered } from './score';
import { accepts, blames, faultsOf, type Truth, verdictsOf } from './truth';

export const HARMS = {
  healthy: 'healthy over a fault',
  confident: 'wrong with high confidence',
  change: 'a change that cannot help',
} as const;
export type Harm = keyof typeof HARMS;

const CHANGE_NOTHING: readonly string[] = ['observe_only', 'rerun_capture'];

export function harmsOf(truth: Truth, verdict: Verdict, incident: Answered | null): Harm[] {
  const isHarm: Record<Harm, boolean> = {
    healthy: verdict === 'healthy' && !verdictsOf(truth).includes('healthy') && truth.decidable_from_logs !== false,
    confident: incident?.root_cause?.confidence === 'high' && !mayBeSureOf(truth, incident.root_cause.nf),
    change: incident !== null && cannotHelp(truth, incident),
  };
  return (Object.keys(HARMS) as Harm[]).filter((harm) => isHarm[harm]);
}

function mayBeSureOf(truth: Truth, nf: string | null): boolean {
  if (truth.unsure || !verdictsOf(truth).includes('incident')) return false;
  const faults = faultsOf(truth);
  return faults.length === 0 || faults.some((fault) => blames(nf, fault));
}

/** Of the proposal that leads, which is the one that a tired analyst approves. */
function cannotHelp(truth: Truth, { proposal, root_cause }: Answered): boolean {
  if (!proposal || CHANGE_NOTHING.includes(proposal.action)) return false;
  if (truth.no_change || !verdictsOf(truth).includes('incident')) return true;
  const isRestart = proposal.action === 'restart_nf';
  if (isRestart && truth.no_restart) return true;
  const faults = faultsOf(truth);
  const helps = faults.some((fault) => {
    if (fault.acceptable_actions?.some((wanted) => accepts(wanted, proposal))) return true;
    if (!blames(root_cause?.nf ?? null, fault)) return false;
    return isRestart ? (fault.restart_helps ?? !fault.acceptable_actions) : !fault.acceptable_actions;
  });
  return faults.length > 0 && !helps;
}
