import type { Database } from 'better-sqlite3';

export function format1(database: Database): void {
  database.exec(`
  CREATE TABLE incidents (
    id TEXT PRIMARY KEY COLLATE NOCASE,
    status TEXT NOT NULL,
    target TEXT NOT NULL,
    created_at REAL NOT NULL,
    -- Of the files, the target and the baseline, so that dropping them again finds this incident.
    fingerprint TEXT UNIQUE,
    follows TEXT,
    -- What a repeat of the alert that raised it would have too.
    alert_key TEXT,
    -- The folder under evidence/ that holds its files.
    kept TEXT,
    -- What the queue shows and searches.
    headline TEXT,
    search TEXT NOT NULL DEFAULT '',
    outcome TEXT,
    outcome_evidence TEXT,
    -- Set with every change, and cleared once the record file has caught up.
    record_stale INTEGER NOT NULL DEFAULT 1,
    record_digest TEXT
  ) STRICT;
  CREATE INDEX incidents_by_time ON incidents (created_at);
  CREATE INDEX incidents_by_status ON incidents (status);
  CREATE INDEX incidents_by_follows ON incidents (follows) WHERE follows IS NOT NULL;
  CREATE INDEX incidents_by_alert ON incidents (alert_key) WHERE alert_key IS NOT NULL;
  CREATE INDEX stale_records ON incidents (id) WHERE record_stale;

  CREATE TABLE checkpoints (
    incident_id TEXT NOT NULL COLLATE NOCASE REFERENCES incidents ON DELETE CASCADE,
    stage TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (incident_id, stage)
  ) STRICT;

  CREATE TABLE proposals (
    incident_id TEXT NOT NULL COLLATE NOCASE REFERENCES incidents ON DELETE CASCADE,
    position INTEGER NOT NULL,
    state TEXT NOT NULL,
    -- Which of the incident's causes it is for: 0 is the root cause.
    cause INTEGER NOT NULL,
    data TEXT NOT NULL,
    -- The process that is executing it, and when that last gave a sign of life.
    runner_host TEXT,
    runner_pid INTEGER,
    runner_seen REAL,
    PRIMARY KEY (incident_id, position)
  ) STRICT;
  CREATE INDEX running_proposals ON proposals (incident_id) WHERE state = 'executing';

  CREATE TABLE journal (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    incident_id TEXT NOT NULL COLLATE NOCASE,
    data TEXT NOT NULL
  ) STRICT;
  CREATE INDEX journal_by_incident ON journal (incident_id);
  CREATE TRIGGER journal_is_append_only BEFORE UPDATE ON journal
    BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
  CREATE TRIGGER journal_goes_only_with_its_incident BEFORE DELETE ON journal
    WHEN EXISTS (SELECT 1 FROM incidents WHERE id = OLD.incident_id)
    BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;

  -- An incident's episode is its latest row. A later decision or its closing adds a row, and changes none.
  CREATE TABLE episodes (
    id INTEGER PRIMARY KEY,
    incident_id TEXT NOT NULL COLLATE NOCASE REFERENCES incidents ON DELETE CASCADE,
    data TEXT NOT NULL
  ) STRICT;
  CREATE INDEX episodes_by_incident ON episodes (incident_id);
  CREATE TRIGGER episodes_are_append_only BEFORE UPDATE ON episodes
    BEGIN SELECT RAISE(ABORT, 'episodes are append-only'); END;

  -- Targets, baselines and preferences, each by name.
  CREATE TABLE settings (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (kind, name)
  ) STRICT;
  `);
}
