import type { Step } from '../step';
import { countAnalyses } from './count-analyses';
import { formCohortsOfFindings } from './form-cohorts';
import { judgeJournal } from './judge-journal';
import { listChanges } from './list-changes';
import { listProposals } from './list-proposals';
import { markDrops } from './mark-drops';
import { mendStatuses } from './mend-statuses';
import { nameRunners } from './name-runners';
import { nameUnreached } from './name-unreached';
import { sealProposals } from './seal-proposals';
import { shelveTraces } from './shelve-traces';

/** In order: each step finds what the ones before it left. */
export const FORMAT_2: readonly Step[] = [
  // An event says whether it came from a drop.
  markDrops,
  // A process is known by a lock that it holds.
  nameRunners,
  // An episode lists each change, and whether it was rolled back.
  listChanges,
  // A proposal's hash covers its wording.
  sealProposals,
  // The journal says how each command and check came out.
  judgeJournal,
  // A status tells of the last execution, and a workflow whose change was not made has ended.
  mendStatuses,
  // An export lists every proposal.
  listProposals,
  // Findings have typed fields, and name subscribers by cohort.
  formCohortsOfFindings,
  // Traces that made no incident are kept too.
  shelveTraces,
  // That a target did not give its state is a fact, and not only a note.
  nameUnreached,
  // An incident says how often its analysis has changed.
  countAnalyses,
];
