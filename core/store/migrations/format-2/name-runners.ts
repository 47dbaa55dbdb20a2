import type { Step } from '../step';

/** Format 1 knew a process by its host, its id and a heartbeat. What one of those had left running counts as cut off. */
export const nameRunners: Step = {
  database: (database) =>
    void database.exec(`
      ALTER TABLE proposals DROP COLUMN runner_host;
      ALTER TABLE proposals DROP COLUMN runner_pid;
      ALTER TABLE proposals DROP COLUMN runner_seen;
      -- The process that executes it, by the name of its lock under processes/.
      ALTER TABLE proposals ADD COLUMN runner TEXT;
      UPDATE proposals SET runner = 'format-1'
        WHERE state IN ('executing', 'approved-executed', 'execution-failed', 'interrupted');
      DELETE FROM settings WHERE kind = 'lease';
    `),
};
