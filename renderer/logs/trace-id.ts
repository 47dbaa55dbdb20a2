import { useIncident } from '../incident/store';

/** Null for a replay, and for an incident whose files were not kept. Those have only their excerpt. */
export function useTraceId(): string | null {
  return useIncident(({ replay, incident, reading }) => (replay ? null : ((reading ?? incident)?.trace_id ?? null)));
}
