import { CHURNING, compress, countStatuses, sqlMigration } from './sql-migration.js';

export const log = sqlMigration(
  1,
  'log',
  `
-- Each backend adds to rows of its own, so no transaction waits for another's count.
CREATE TABLE tangguh.counts (
  subject text COLLATE "C" NOT NULL,
  status text COLLATE "C" NOT NULL,
  backend bigint NOT NULL,
  n bigint NOT NULL,
  PRIMARY KEY (subject, status, backend)
) WITH (fillfactor = 30);

CREATE FUNCTION tangguh.count_statuses() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  -- A transaction must step over every version that it has made of a row, so a long one moves on to
  -- new rows. They belong to no backend, and are merged later.
  calls bigint := coalesce(nullif(current_setting('tangguh.count_calls', true), ''), '0');
  slot bigint := pg_backend_pid() + (calls / 128 << 32);
BEGIN
  PERFORM set_config('tangguh.count_calls', (calls + 1)::text, true);
  IF TG_OP IN ('INSERT', 'UPDATE') THEN
    INSERT INTO tangguh.counts AS c
    SELECT TG_TABLE_NAME, status, slot, count(*) FROM added GROUP BY status
    ON CONFLICT (subject, status, backend) DO UPDATE SET n = c.n + excluded.n;
  END IF;
  IF TG_OP IN ('DELETE', 'UPDATE') THEN
    INSERT INTO tangguh.counts AS c
    SELECT TG_TABLE_NAME, status, slot, -count(*) FROM removed GROUP BY status
    ON CONFLICT (subject, status, backend) DO UPDATE SET n = c.n + excluded.n;
  END IF;
  IF TG_OP = 'TRUNCATE' THEN
    DELETE FROM tangguh.counts WHERE subject = TG_TABLE_NAME;
  END IF;
  RETURN NULL;
END $$;

-- The log. A row is also the receipt of its event's first arrival.
CREATE TABLE tangguh.events (
  seq bigserial PRIMARY KEY,
  received_at timestamptz NOT NULL,
  -- A hash of what was read from the body, to tell whether a resend says the same.
  reading_hash bigint,
  delivery_attempt int,
  status_code smallint,
  notify boolean NOT NULL,
  erased boolean NOT NULL DEFAULT false,
  source text COLLATE "C" NOT NULL,
  event_id text COLLATE "C" NOT NULL,
  type text COLLATE "C",
  origin text NOT NULL,
  key_id text,
  idempotency_key text COLLATE "C",
  request_id text,
  answer text NOT NULL,
  payload_hash bytea NOT NULL,
  headers json NOT NULL,
  body bytea,
  UNIQUE (event_id, source)
);
${compress('events', 'body')}
ALTER TABLE tangguh.events ALTER headers SET STORAGE MAIN;
CREATE INDEX ON tangguh.events (received_at, seq);
CREATE INDEX ON tangguh.events (source, received_at, seq);
CREATE INDEX ON tangguh.events (type, received_at, seq);
CREATE INDEX ON tangguh.events (idempotency_key, seq) WHERE idempotency_key IS NOT NULL;

CREATE FUNCTION tangguh.keep_log() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  stripped tangguh.events;
BEGIN
  IF TG_OP = 'UPDATE' THEN
    stripped := OLD;
    stripped.body := NULL;
    stripped.erased := OLD.erased OR NEW.erased;
    IF NEW::text = stripped::text THEN RETURN NEW; END IF;
  END IF;
  RAISE EXCEPTION 'the event log is append-only: nothing but a body can be removed';
END $$;
CREATE TRIGGER keep_rows BEFORE UPDATE ON tangguh.events
  FOR EACH ROW EXECUTE FUNCTION tangguh.keep_log();
CREATE TRIGGER keep_table BEFORE DELETE OR TRUNCATE ON tangguh.events
  FOR EACH STATEMENT EXECUTE FUNCTION tangguh.keep_log();

-- Every later arrival. It has a body only if that says something else than the first.
CREATE TABLE tangguh.receipts (
  id bigserial,
  seq bigint NOT NULL,
  received_at timestamptz NOT NULL,
  delivery_attempt int,
  status_code smallint,
  reason text NOT NULL,
  request_id text,
  body bytea,
  PRIMARY KEY (seq, id)
);
${compress('receipts', 'body')}

-- An event has a row here until it is projected, and one in outcomes from then on.
CREATE TABLE tangguh.work (
  seq bigint PRIMARY KEY,
  received_at timestamptz NOT NULL,
  retry_at timestamptz,
  size int NOT NULL,
  tries smallint NOT NULL DEFAULT 0,
  notify boolean NOT NULL,
  -- The event has not been through the projector before.
  fresh boolean NOT NULL,
  source text COLLATE "C" NOT NULL,
  event_id text COLLATE "C" NOT NULL,
  status text COLLATE "C",
  reason text,
  details text,
  kind text COLLATE "C",
  resource_id text COLLATE "C",
  order_id text COLLATE "C",
  lookup_type text COLLATE "C",
  lookup_id text COLLATE "C",
  facts text
) ${CHURNING};
${compress('work', 'facts')}

CREATE TABLE tangguh.outcomes (
  seq bigint PRIMARY KEY,
  received_at timestamptz NOT NULL,
  processed_at timestamptz NOT NULL,
  source text COLLATE "C" NOT NULL,
  event_id text COLLATE "C" NOT NULL,
  status text COLLATE "C" NOT NULL,
  reason text,
  details text,
  kind text COLLATE "C",
  resource_id text COLLATE "C",
  order_id text COLLATE "C",
  lookup_type text COLLATE "C",
  lookup_id text COLLATE "C",
  facts text,
  changes text,
  order_changes text
);
${compress('outcomes', 'facts')}
-- Always true. It keeps a search by seq alone from taking this index while the table is small.
CREATE INDEX ON tangguh.outcomes (status, received_at, seq) WHERE status IS NOT NULL;
CREATE INDEX ON tangguh.outcomes (resource_id, received_at, seq) WHERE resource_id IS NOT NULL;
CREATE INDEX ON tangguh.outcomes (order_id, received_at, seq) WHERE order_id IS NOT NULL;
CREATE INDEX ON tangguh.outcomes (lookup_id) WHERE status = 'pending';
${countStatuses('outcomes')}

CREATE VIEW tangguh.event_states AS
  SELECT seq, received_at, source, event_id, status, reason, details, kind, resource_id, order_id,
         lookup_type, lookup_id, facts, processed_at, changes, order_changes
  FROM tangguh.outcomes
  UNION ALL
  SELECT seq, received_at, source, event_id, coalesce(status, 'pending'), reason, details, kind,
         resource_id, order_id, lookup_type, lookup_id, facts, NULL, NULL, NULL
  -- Always true. The index skips the empty pages that a burst leaves behind.
  FROM tangguh.work WHERE seq > 0;
`,
);
