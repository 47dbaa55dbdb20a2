// A target is read before an approval is taken or a proposal is made. Nothing in the store shows that wait.
import { create } from 'zustand';
import type { Incident } from '../../core/incident/view';

/** By incident, the length that its journal had when the wait began. */
const useWaits = create<Readonly<Record<string, number | undefined>>>(() => ({}));

export async function waitingOnTarget<Result>(
  { incident_id: id, journal }: Incident,
  request: Promise<Result>,
): Promise<Result> {
  useWaits.setState({ [id]: journal.length });
  try {
    return await request;
  } finally {
    useWaits.setState({ [id]: undefined });
  }
}

/** An approval's request lasts through its execution, but the wait is over once it has been taken. */
export function useIsWaiting({ incident_id: id, journal }: Incident): boolean {
  const since = useWaits((waits) => waits[id]);
  return since !== undefined && !journal.slice(since).some(({ kind }) => kind === 'approved');
}
