import { workflowFolders } from '../alerts/alerts';
import { raiseFirings } from '../alerts/router-logs';
import type { Desk } from '../incident/desk';
import { targetNamed } from '../incident/targets';
import { viewOf } from '../incident/view';
import { MANUAL } from '../remediation/targets/manual';
import type { Watch } from '../work/job';
import type { Firing } from '../workflows/fired';
import { type Triage, type TriageRequest, triage } from './triage';

/** What dropping files does: the core's are triaged, and then a router's raise the alerts that they would have. */
export async function drop(desk: Desk, request: TriageRequest, watch?: Watch): Promise<Triage> {
  const firings: Firing[] = [];
  const lookout = {
    workflows: workflowFolders(desk).flat(),
    onFirings: (found: readonly Firing[]) => firings.push(...found),
  };
  const core = await triage(desk, request, watch, lookout);
  const [router, ...told] = await raiseFirings(
    desk,
    firings,
    targetNamed(desk, request.target ?? MANUAL),
    watch?.signal,
  );
  if (core.incident || !router) return { ...core, notes: [...core.notes, ...told] };
  return { ...core, verdict: 'incident', incident: viewOf(router.file), notes: told, reopened: router.reopened };
}
