import { sqlMigration } from './sql-migration.js';

export const countsWithoutWaiting = sqlMigration(
  15,
  'counts_without_waiting',
  `
-- Every writer counts, so none may wait here. If someone holds the row of its slot, the transaction
-- counts in a row of its own, which belongs to no backend and is merged later.
CREATE FUNCTION tangguh.add_count(of_subject text, of_status text, slot bigint, more bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  UPDATE tangguh.counts SET n = n + more WHERE ctid = (
    SELECT ctid FROM tangguh.counts WHERE (subject, status, backend) = (of_subject, of_status, slot)
    FOR NO KEY UPDATE SKIP LOCKED);
  IF FOUND THEN RETURN; END IF;
  IF EXISTS (SELECT FROM tangguh.counts WHERE (subject, status, backend) = (of_subject, of_status, slot)) THEN
    slot := -pg_current_xact_id()::text::bigint;
  END IF;
  INSERT INTO tangguh.counts AS c VALUES (of_subject, of_status, slot, more)
  ON CONFLICT (subject, status, backend) DO UPDATE SET n = c.n + excluded.n;
END $$;

CREATE OR REPLACE FUNCTION tangguh.count_statuses() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  -- A transaction must step over every version that it has made of a row, so a long one moves on to
  -- new rows. They belong to no backend, and are merged later.
  calls bigint := coalesce(nullif(current_setting('tangguh.count_calls', true), ''), '0');
  slot bigint := pg_backend_pid() + (calls / 128 << 32);
BEGIN
  PERFORM set_config('tangguh.count_calls', (calls + 1)::text, true);
  IF TG_OP IN ('INSERT', 'UPDATE') THEN
    PERFORM tangguh.add_count(TG_TABLE_NAME, status, slot, count(*)) FROM added GROUP BY status;
  END IF;
  IF TG_OP IN ('DELETE', 'UPDATE') THEN
    PERFORM tangguh.add_count(TG_TABLE_NAME, status, slot, -count(*)) FROM removed GROUP BY status;
  END IF;
  IF TG_OP = 'TRUNCATE' THEN
    DELETE FROM tangguh.counts WHERE subject = TG_TABLE_NAME;
  END IF;
  RETURN NULL;
END $$;`,
);
