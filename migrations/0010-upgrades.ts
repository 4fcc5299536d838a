import { sqlMigration } from './sql-migration.js';

const REFUSE = `RAISE cannot_connect_now USING MESSAGE =
  'a newer release of Tangguh has upgraded this database, so this one may not project, replay, rebuild or erase'`;

/** How format 1 starts each statement that stores an outcome or a resource, or erases facts. */
const WRITES = String.raw`^(SELECT \* FROM tangguh\.(finish_work|save_resources|amend_outcomes|requeue_events|erase_events)_[0-9a-f]{8}\(|\n  INSERT INTO tangguh\.outcomes .* jsonb_to_recordset\(\$1\))`;

const refuseWrites = (table: string): string => `
CREATE TRIGGER refuse_old_release BEFORE INSERT OR UPDATE OR DELETE ON tangguh.${table} FOR EACH STATEMENT
  WHEN (current_setting('tangguh.format', true) IS DISTINCT FROM '2' AND current_query() ~ '${WRITES}')
  EXECUTE FUNCTION tangguh.refuse_old_release();`;

export const upgrades = sqlMigration(
  10,
  'upgrades',
  `
-- A row for each format that stored data has to be brought to. A new database has none.
CREATE TABLE tangguh.upgrades (
  format int PRIMARY KEY,
  finished_at timestamptz,
  -- When the last event before the migration came.
  old_until timestamptz,
  -- The upgrade has come as far as the row with this seq, in this one of its stages.
  stage int NOT NULL DEFAULT 0,
  after_seq bigint NOT NULL DEFAULT 0,
  -- Events and resources together.
  done bigint NOT NULL DEFAULT 0,
  total bigint NOT NULL DEFAULT 0
);
INSERT INTO tangguh.upgrades (format, old_until, total)
SELECT 2, (SELECT max(received_at) FROM tangguh.events),
       (SELECT coalesce(sum(n), 0) FROM tangguh.counts WHERE subject = 'outcomes')
         + (SELECT count(*) FROM tangguh.resources)
WHERE EXISTS (SELECT FROM tangguh.events);

-- A replica of format 1 would store states with no movements. It takes this error for a database that is
-- away, so it answers 503 and marks no event as failed. Its intake and its deliveries go on. Today's
-- transactions name their format, and a person's own SQL does not look like a replica's.
CREATE FUNCTION tangguh.refuse_old_release() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  ${REFUSE};
END $$;
${refuseWrites('outcomes')}
${refuseWrites('resources')}

-- By the time a trigger refuses, the old replica has locked what new ones need. So the functions that take
-- those locks are replaced too, for each release that has run here. The pause keeps a busy replica from
-- reconnecting for every event. The first line is how a release knows its functions.
DO $$ DECLARE
  old oid;
BEGIN
  FOR old IN SELECT oid FROM pg_proc WHERE pronamespace = 'tangguh'::regnamespace
    AND proname ~ '^(claim_work|lock_events|lock_resources)_[0-9a-f]{8}$'
  LOOP
    EXECUTE format('CREATE OR REPLACE FUNCTION %s(%s) RETURNS %s LANGUAGE plpgsql AS %L',
      old::regproc, pg_get_function_arguments(old), pg_get_function_result(old), $body$
#variable_conflict use_column
-- retired
BEGIN
  PERFORM pg_sleep(0.5);
  ${REFUSE};
END$body$);
  END LOOP;
END $$;`,
);
