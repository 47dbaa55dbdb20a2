import type { Incident } from '../../core/incident/view';

export interface ViewProps {
  readonly incident: Incident;
}
