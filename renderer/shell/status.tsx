import {
  CircleAlert,
  CircleArrowUp,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleSlash,
  ClipboardCheck,
  LoaderCircle,
  type LucideIcon,
  Wrench,
} from 'lucide-react';
import type { JSX } from 'react';
import type { Outcome, Status } from '../../core/incident/states';

type Look = readonly [label: string, tone: 'attention' | 'bad' | 'good' | 'busy' | 'quiet', icon: LucideIcon];

/** Each has its own word and shape, so colour is never the only sign. */
const LOOKS: Readonly<Record<Status | Outcome, Look>> = {
  investigating: ['Investigating', 'busy', LoaderCircle],
  pending: ['Pending', 'attention', CircleDot],
  rejected: ['Rejected', 'quiet', CircleSlash],
  'approved-dry-run': ['Approved, not run', 'quiet', ClipboardCheck],
  executing: ['Executing', 'busy', LoaderCircle],
  'approved-executed': ['Executed', 'busy', Wrench],
  'execution-failed': ['Execution failed', 'bad', CircleAlert],
  interrupted: ['Interrupted', 'bad', CirclePause],
  recovered: ['Recovered', 'good', CircleCheck],
  escalated: ['Escalated', 'bad', CircleArrowUp],
  failed: ['Failed', 'bad', CircleAlert],
  closed: ['Closed', 'quiet', CircleCheck],
  resolved: ['Closed, resolved', 'good', CircleCheck],
  unresolved: ['Closed, unresolved', 'quiet', CircleDashed],
};

interface Props {
  readonly status: Status;
  readonly outcome: Outcome | null;
}

/** A closed incident keeps its outcome while a rollback waits, and is then pending like any other. */
const lookOf = ({ status, outcome }: Props): Look => LOOKS[status === 'closed' ? (outcome ?? status) : status];

export const statusName = (props: Props): string => lookOf(props)[0];

export function StatusIcon(props: Props): JSX.Element {
  const [, tone, Icon] = lookOf(props);
  return <Icon className={`tone-${tone} ${Icon === LoaderCircle ? 'spin' : ''}`} />;
}

export function StatusBadge(props: Props): JSX.Element {
  const [label, tone] = lookOf(props);
  return (
    <span className={`badge tone-${tone}`} role="status" aria-label="Status">
      <StatusIcon {...props} />
      {label}
    </span>
  );
}
