import { compress, sqlMigration } from './sql-migration.js';

const KNOWN_SOURCES = `
-- Every source that any replica has had.
CREATE TABLE tangguh.known_sources (
  source text COLLATE "C" PRIMARY KEY,
  -- Whether it has ever been a live source. Null for one of format 1 that no replica has had since.
  live boolean
);

-- This steps through the index from one source to the next, and so reads one event of each. The
-- source of the demo is known not to be live.
WITH RECURSIVE stored AS (
  SELECT min(source) AS source FROM tangguh.events
  UNION ALL
  SELECT (SELECT min(e.source) FROM tangguh.events e WHERE e.source > stored.source)
  FROM stored WHERE source IS NOT NULL
)
INSERT INTO tangguh.known_sources SELECT source FROM stored WHERE source <> 'demo';`;

const MESSAGES = `
ALTER TABLE tangguh.endpoints ADD mode text;
ALTER TABLE tangguh.messages ADD context text;
${compress('messages', 'context')}

-- A message's context has old values of its resource, and so is erased with it. A trigger does that, so
-- that it also holds when a replica of format 1 erases.
CREATE FUNCTION tangguh.erase_context() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.context := NULL;
  RETURN NEW;
END $$;
CREATE TRIGGER erase_context BEFORE UPDATE OF resource ON tangguh.messages
  FOR EACH ROW WHEN (NEW.resource IS NULL) EXECUTE FUNCTION tangguh.erase_context();

-- Stores each message that has a subscriber of its mode, with a delivery for each. An endpoint that
-- names no mode takes default_mode, and a message with no mode is for all. Gives the endpoints it wrote for.
CREATE FUNCTION tangguh.fan_out_by_mode(drafts jsonb, at timestamptz, default_mode text)
RETURNS int[] LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
  written int[];
BEGIN
  WITH draft AS (
    SELECT * FROM jsonb_to_recordset(drafts) AS d(event_id text, event_type text, mode text,
      idempotency_key text, kind text, source text, resource_id text, customer_id text,
      order_id text, event_seq bigint, resource text, context text)
  ), audience AS MATERIALIZED (
    SELECT event_type, mode, ARRAY(
      SELECT e.seq FROM tangguh.subscribers(event_type) AS s(seq) JOIN tangguh.endpoints e USING (seq)
      WHERE draft.mode IS NULL OR coalesce(e.mode, default_mode) IN (draft.mode, 'all')) AS endpoints
    FROM draft GROUP BY event_type, mode
  ), wanted AS MATERIALIZED (
    SELECT nextval('tangguh.messages_seq_seq') AS seq, * FROM (
      SELECT d.*, (SELECT endpoints FROM audience a
                   WHERE a.event_type = d.event_type AND a.mode IS NOT DISTINCT FROM d.mode)
      FROM draft d OFFSET 0) d
    WHERE endpoints <> '{}'
  ), stored AS (
    INSERT INTO tangguh.messages (seq, created_at, event_seq, deliveries, event_id, event_type,
      idempotency_key, kind, source, resource_id, customer_id, order_id, resource, context)
    SELECT seq, at, event_seq, cardinality(endpoints), coalesce(event_id, tangguh.new_event_id(at)),
      event_type, idempotency_key, kind, source, resource_id, customer_id, order_id, resource, context
    FROM wanted
  ), delivery AS (
    SELECT nextval('tangguh.deliveries_id_seq') AS id, seq, endpoint,
      octet_length(resource) + coalesce(octet_length(context), 0) AS size
    FROM wanted, unnest(endpoints) AS endpoint
  ), listed AS (
    INSERT INTO tangguh.deliveries (id, message, created_at, endpoint)
    SELECT id, seq, at, endpoint FROM delivery
  ), queued AS (
    INSERT INTO tangguh.queue (delivery, message, due, size, endpoint)
    SELECT id, seq, (SELECT floor(extract(epoch FROM at) * 1000)::bigint), size, endpoint FROM delivery
  )
  SELECT ARRAY(SELECT DISTINCT unnest(endpoints) FROM audience) INTO written;
  RETURN written;
END $$;

-- For messages with no mode: those that applications publish, and those of a replica of format 1.
CREATE OR REPLACE FUNCTION tangguh.fan_out(drafts jsonb, at timestamptz) RETURNS int[] LANGUAGE sql AS $$
  SELECT tangguh.fan_out_by_mode(drafts, at, 'live')
$$;`;

export const modes = sqlMigration(8, 'modes', KNOWN_SOURCES + MESSAGES);
