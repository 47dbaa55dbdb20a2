import './incident.css';
// The graph's code is loaded when it is first shown, and its styles with the rest.
import '../graph/graph.css';
import { FilePlus2, Share, Trash2 } from 'lucide-react';
import { type JSX, lazy, Suspense } from 'react';
import { CallFlow } from '../call-flow/call-flow';
import { EvidenceList } from '../evidence/evidence-list';
import { Inspector } from '../evidence/inspector';
import { KpiTab } from '../kpis/kpis';
import { Logs } from '../logs/logs';
import { ModelView, OpinionBadge } from '../model/model';
import { ProposalPanel } from '../proposal/panel';
import { RecordView } from '../record/record';
import { ReplayBar } from '../replay/replay-bar';
import { runCommand } from '../shell/commands';
import { plural } from '../shell/labels';
import { IconButton } from '../shell/parts';
import { StatusBadge } from '../shell/status';
import { WorkflowView } from '../workflow/workflow';
import { SeenAt } from './seen-at';
import { canAddFiles, type Tab, useIncident } from './store';
import { Confidence, Summary } from './summary';
import { Tabs } from './tabs';
import type { ViewProps } from './view-props';

const VIEWS: Readonly<Record<Tab, React.ComponentType<ViewProps>>> = {
  summary: Summary,
  evidence: EvidenceList,
  graph: lazy(() => import('../graph/graph').then(({ Graph }) => ({ default: Graph }))),
  'call-flow': CallFlow,
  kpis: KpiTab,
  logs: Logs,
  record: RecordView,
  model: ModelView,
  workflow: WorkflowView,
};

function Header({ incident }: ViewProps): JSX.Element {
  const isReplay = useIncident(({ replay }) => replay !== null);
  const { incident_id, root_cause: cause, subscribers_seen, event } = incident;
  const affected = cause?.affected_count ?? 0;
  return (
    <header className="headline">
      <div className="title">
        <h1>{cause?.title ?? 'Under investigation'}</h1>
        <StatusBadge {...incident} />
        {!isReplay && (
          <div className="push">
            {canAddFiles() && <IconButton icon={FilePlus2} label="Add files" onClick={() => runCommand('add-files')} />}
            <IconButton icon={Share} label="Export" onClick={() => runCommand('export')} />
            <IconButton icon={Trash2} label="Delete" onClick={() => runCommand('delete')} />
          </div>
        )}
      </div>
      <p className="lead">{cause?.summary ?? event.description}</p>
      <ul className="facts">
        {cause && (
          <li>
            <Confidence level={cause.confidence} />
          </li>
        )}
        {affected > 0 && (
          <li>{`${affected.toLocaleString('en')} of ${plural(Math.max(affected, subscribers_seen), 'subscriber')}`}</li>
        )}
        {cause && cause.affected_concealed > 0 && <li>{plural(cause.affected_concealed, 'concealed SUCI')}</li>}
        {cause && cause.since > 0 && (
          <li>
            since <SeenAt at={cause.since} precision="full" />
          </li>
        )}
        <li className="mono">{incident_id}</li>
        {incident.opinion && (
          <li>
            <OpinionBadge opinion={incident.opinion} />
          </li>
        )}
      </ul>
    </header>
  );
}

export function IncidentPage(): JSX.Element | null {
  const incident = useIncident((view) => view.incident);
  const tab = useIncident((view) => view.tab);
  const path = useIncident((view) => view.replay?.path);
  const View = VIEWS[tab];
  if (!incident) return null;
  return (
    <>
      <ReplayBar key={path} />
      <div className="incident" key={incident.incident_id}>
        <article>
          <Header incident={incident} />
          <Tabs />
          <div className="view" role="tabpanel" aria-labelledby={`tab-${tab}`}>
            <Suspense>
              <View incident={incident} />
            </Suspense>
          </div>
          <Inspector />
        </article>
        <ProposalPanel incident={incident} />
      </div>
    </>
  );
}
