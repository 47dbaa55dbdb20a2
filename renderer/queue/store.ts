import { create } from 'zustand';
import type { QueueEntry } from '../../core/incident/queue';
import type { Status } from '../../core/incident/states';
import type { ShelfEntry } from '../../core/incident/traces/shelf';
import { openIncident, useIncident } from '../incident/store';
import { ask } from '../shell/bridge';
import { attempt } from '../shell/store';

export const STATE_FILTERS = {
  'Any state': undefined,
  Pending: ['pending'],
  Open: [
    'investigating',
    'pending',
    'executing',
    'approved-executed',
    'execution-failed',
    'interrupted',
    'recovered',
    'escalated',
    'failed',
  ],
  Escalated: ['escalated'],
  Failed: ['execution-failed', 'interrupted', 'failed'],
  'Not run': ['rejected', 'approved-dry-run'],
  Closed: ['closed'],
} satisfies Record<string, Status[] | undefined>;

export const TIME_FILTERS = { 'Any time': Infinity, '1 hour': 3600, '24 hours': 86_400, '7 days': 604_800 };

const PAGE = 200;

export interface Filters {
  readonly text: string;
  readonly state: keyof typeof STATE_FILTERS;
  readonly time: keyof typeof TIME_FILTERS;
  readonly target: string;
}

interface Queue extends Filters {
  readonly entries: readonly QueueEntry[] | null;
  readonly limit: number;
  /** Those that made no incident. */
  readonly traces: readonly ShelfEntry[];
}

export const NO_FILTERS: Filters = { text: '', state: 'Any state', time: 'Any time', target: '' };

export const useQueue = create<Queue>(() => ({ ...NO_FILTERS, entries: null, limit: PAGE, traces: [] }));

let latest = 0;

export async function loadQueue(): Promise<void> {
  const { text, state, time, target, limit } = useQueue.getState();
  const turn = ++latest;
  const since = Math.max(0, Date.now() / 1000 - TIME_FILTERS[time]);
  const entries = await ask('queue', {
    text,
    statuses: STATE_FILTERS[state],
    since,
    target: target || undefined,
    limit,
  });
  if (turn === latest) useQueue.setState({ entries });
}

export async function loadTraces(): Promise<void> {
  useQueue.setState({ traces: await ask('traces') });
}

export function filter(change: Partial<Filters>): void {
  useQueue.setState({ ...change, limit: PAGE });
  void attempt(loadQueue);
}

/** The list is read a page at a time, as it is scrolled. */
export function loadMore(): void {
  const { entries, limit } = useQueue.getState();
  if (entries?.length !== limit) return;
  useQueue.setState({ limit: limit * 2 });
  void attempt(loadQueue);
}

export function stepQueue(by: number): void {
  const entries = useQueue.getState().entries ?? [];
  const at = entries.findIndex(({ incident_id }) => incident_id === useIncident.getState().id);
  const next = entries[at === -1 ? 0 : at + by];
  if (next) void openIncident(next.incident_id);
}
