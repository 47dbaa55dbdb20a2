import './shell.css';
import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { type JSX, useDeferredValue } from 'react';
import { HandoverDialog } from '../handover/handover-dialog';
import { CorrectDialog, DismissDialog } from '../handover/judgements';
import { DeleteDialog, ExportDialog, FollowUpDialog } from '../incident/dialogs';
import { IncidentPage } from '../incident/page';
import { AlertDialog } from '../intake/alert-dialog';
import { DiagnoseDialog } from '../intake/diagnose-dialog';
import { DropZone } from '../intake/drop-zone';
import { RaiseDialog } from '../intake/raise-dialog';
import { DeleteTraceDialog, TracePage } from '../intake/trace-page';
import { Failure, Welcome } from '../intake/welcome';
import { ChooseDialog } from '../proposal/choose-dialog';
import { ApproveDialog, CloseDialog, RejectDialog } from '../proposal/dialogs';
import { TypeValueDialog } from '../proposal/patch';
import { Queue } from '../queue/queue';
import { Runbooks } from '../runbooks/runbooks';
import { Settings } from '../settings/settings';
import { Palette, Shortcuts } from './palette';
import { IconButton } from './parts';
import { type DialogName, dismiss, useShell } from './store';

const DIALOGS: Readonly<Record<DialogName, () => JSX.Element | null>> = {
  approve: ApproveDialog,
  reject: RejectDialog,
  choose: ChooseDialog,
  'type-value': TypeValueDialog,
  close: CloseDialog,
  'follow-up': FollowUpDialog,
  delete: DeleteDialog,
  'delete-trace': DeleteTraceDialog,
  export: ExportDialog,
  handover: HandoverDialog,
  dismiss: DismissDialog,
  correct: CorrectDialog,
  raise: RaiseDialog,
  alert: AlertDialog,
  diagnose: DiagnoseDialog,
  palette: Palette,
  shortcuts: Shortcuts,
};

function CurrentPage(): JSX.Element | null {
  // A page's first rendering is long. Deferred, it is done in slices, between which the window answers.
  const page = useDeferredValue(useShell((shell) => shell.page));
  switch (page.kind) {
    case 'loading':
      return null;
    case 'welcome':
      return <Welcome />;
    case 'incident':
      return <IncidentPage />;
    case 'verdict':
      return <TracePage paths={page.paths} />;
    case 'failure':
      return <Failure title={page.title} message={page.message} />;
    case 'settings':
      return <Settings />;
    case 'runbooks':
      return <Runbooks />;
  }
}

function Toasts(): JSX.Element {
  const toasts = useShell((shell) => shell.toasts);
  return (
    <div className="toasts" aria-live="polite">
      {toasts.map(({ id, text, isError, open }) => (
        <div key={id} className="toast" role={isError ? 'alert' : undefined}>
          {isError ? <CircleAlert className="tone-bad" /> : <CircleCheck className="tone-good" />}
          <p>{text}</p>
          {open && (
            <button
              type="button"
              className="button small"
              onClick={() => {
                dismiss(id);
                open();
              }}
            >
              Open
            </button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}

export function App(): JSX.Element {
  const name = useShell((shell) => shell.dialog);
  const Dialog = name && DIALOGS[name];
  return (
    <DropZone>
      <Queue />
      <main>
        <CurrentPage />
      </main>
      {Dialog && <Dialog />}
      <Toasts />
    </DropZone>
  );
}
