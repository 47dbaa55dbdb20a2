import type { Step } from '../step';

export const shelveTraces: Step = {
  database: (database) =>
    database.exec(`
      -- Traces that made no incident.
      CREATE TABLE traces (
        -- The folder under evidence/.
        kept TEXT PRIMARY KEY,
        read_at REAL NOT NULL,
        data TEXT NOT NULL
      ) STRICT;
      CREATE INDEX incidents_by_trace ON incidents (kept) WHERE kept IS NOT NULL;
    `),
  export({ incident }) {
    incident.trace_id = null;
  },
};
