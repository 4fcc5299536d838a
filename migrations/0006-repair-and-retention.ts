import { sqlMigration } from './sql-migration.js';

const remember = (rows: string): string => `
  INSERT INTO tangguh.removed_resources AS known SELECT id, kind, source, revision FROM ${rows}
  ON CONFLICT (id, kind, source) DO UPDATE SET revision = greatest(known.revision, excluded.revision)`;

export const repairAndRetention = sqlMigration(
  6,
  'repair_and_retention',
  `
-- A rebuild could neither resolve nor remove a row with any other key.
ALTER TABLE tangguh.resources ADD CONSTRAINT resource_key
  CHECK (CASE kind WHEN 'order' THEN source = '' ELSE source <> '' AND kind IN ('invoice', 'payment', 'subscription') END);

-- The revision that a deleted row had, so that a rebuild brings it back with no lower one.
CREATE TABLE tangguh.removed_resources (
  id text COLLATE "C" NOT NULL,
  kind text COLLATE "C" NOT NULL,
  source text COLLATE "C" NOT NULL,
  revision int NOT NULL,
  PRIMARY KEY (id, kind, source)
);

CREATE FUNCTION tangguh.remember_revisions() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'DELETE' THEN ${remember('removed')};
  ELSE ${remember('tangguh.resources')};
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER remember_deleted AFTER DELETE ON tangguh.resources REFERENCING OLD TABLE AS removed
  FOR EACH STATEMENT EXECUTE FUNCTION tangguh.remember_revisions();
CREATE TRIGGER remember_truncated BEFORE TRUNCATE ON tangguh.resources
  FOR EACH STATEMENT EXECUTE FUNCTION tangguh.remember_revisions();

-- How far pruning has come in each table, so that nothing is looked at twice.
CREATE TABLE tangguh.pruned_until (
  subject text PRIMARY KEY,
  received_at timestamptz NOT NULL DEFAULT '-infinity',
  id bigint NOT NULL DEFAULT 0
);
INSERT INTO tangguh.pruned_until (subject) VALUES ('events'), ('receipts');
CREATE INDEX ON tangguh.receipts (received_at, id);

-- The events that pruning passed over, because they waited for a replay or a lookup.
CREATE TABLE tangguh.spared (seq bigint PRIMARY KEY);

-- An import may give an old event a new id, so ids alone cannot keep erased history out.
CREATE TABLE tangguh.erased_resources (
  id text COLLATE "C" NOT NULL,
  kind text COLLATE "C" NOT NULL,
  source text COLLATE "C" NOT NULL,
  PRIMARY KEY (id, kind, source)
);
`,
);
