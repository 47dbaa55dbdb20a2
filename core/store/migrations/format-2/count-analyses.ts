import type { Step } from '../step';

export const countAnalyses: Step = {
  database: (database) => database.exec('ALTER TABLE incidents ADD COLUMN analysis_version INTEGER NOT NULL DEFAULT 0'),
  export({ incident }) {
    incident.analysis_version = 0;
  },
};
