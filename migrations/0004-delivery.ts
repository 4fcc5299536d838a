import { CHURNING, compress, countStatuses, sqlMigration } from './sql-migration.js';

const TABLES = `
-- A deleted endpoint keeps its row, with no secret, so that its deliveries can go in small steps.
CREATE TABLE tangguh.endpoints (
  seq serial PRIMARY KEY,
  created_at timestamptz NOT NULL,
  max_concurrency int NOT NULL,
  rate_limit int,
  retry_client_errors boolean NOT NULL,
  enabled boolean NOT NULL,
  deleted boolean NOT NULL DEFAULT false,
  id text COLLATE "C" NOT NULL UNIQUE,
  -- As it is shown: without credentials.
  url text NOT NULL,
  description text,
  disabled_reason text,
  event_types text[],
  -- What event_types comes to for LIKE, for forwarded bodies and for all other messages.
  raw_patterns text[] NOT NULL,
  patterns text[] NOT NULL,
  -- Its secrets and credentials, encrypted, and the key that they are encrypted with.
  sealed text,
  key_id text
);

-- What changes about an endpoint with every attempt. Whoever changes an endpoint's part of the queue
-- locks its lane first. Times here and in the queue are Unix milliseconds.
CREATE TABLE tangguh.lanes (
  endpoint int PRIMARY KEY,
  -- Attempts that have failed in a row.
  failures bigint NOT NULL DEFAULT 0,
  -- When the rate limit next lets an attempt start.
  paced_until float8 NOT NULL DEFAULT 0,
  -- Set from a success after many failures until all that failed before it has been made due.
  revived_at bigint,
  -- The deliveries with an attempt under way, and when each lease ends.
  leased bigint[] NOT NULL DEFAULT '{}',
  leased_until bigint[] NOT NULL DEFAULT '{}'
) WITH (fillfactor = 10, toast_tuple_target = 8160);

CREATE TABLE tangguh.messages (
  seq bigserial PRIMARY KEY,
  created_at timestamptz NOT NULL,
  -- The event whose body it forwards.
  event_seq bigint,
  deliveries int NOT NULL,
  event_id text COLLATE "C" NOT NULL,
  event_type text COLLATE "C" NOT NULL,
  idempotency_key text,
  kind text COLLATE "C",
  source text COLLATE "C",
  resource_id text COLLATE "C",
  customer_id text COLLATE "C",
  order_id text COLLATE "C",
  -- JSON; null once it has been erased.
  resource text
);
${compress('messages', 'resource')}
CREATE INDEX ON tangguh.messages (event_id);
CREATE INDEX ON tangguh.messages (resource_id, created_at) WHERE resource_id IS NOT NULL;
CREATE INDEX ON tangguh.messages (customer_id) WHERE customer_id IS NOT NULL;
CREATE INDEX ON tangguh.messages (order_id) WHERE order_id IS NOT NULL;
CREATE INDEX ON tangguh.messages (event_seq) WHERE event_seq IS NOT NULL;

-- The event ids that applications chose. They outlive their messages.
CREATE TABLE tangguh.published_ids (event_id text COLLATE "C" PRIMARY KEY);

CREATE TABLE tangguh.deliveries (
  id bigserial PRIMARY KEY,
  message bigint NOT NULL,
  created_at timestamptz NOT NULL,
  endpoint int NOT NULL,
  attempt_count int NOT NULL DEFAULT 0,
  status text COLLATE "C" NOT NULL DEFAULT 'pending'
) WITH (autovacuum_vacuum_scale_factor = 0.05);
CREATE INDEX ON tangguh.deliveries (message);
CREATE INDEX ON tangguh.deliveries (created_at, id);
CREATE INDEX ON tangguh.deliveries (status, created_at, id);
CREATE INDEX ON tangguh.deliveries (endpoint, created_at, id);
CREATE INDEX ON tangguh.deliveries (endpoint, status, created_at, id);
${countStatuses('deliveries')}

-- A delivery has a row here while it is pending.
CREATE TABLE tangguh.queue (
  delivery bigint PRIMARY KEY,
  message bigint NOT NULL,
  due bigint NOT NULL,
  size int NOT NULL,
  endpoint int NOT NULL,
  attempt_count int NOT NULL DEFAULT 0,
  -- Its place in the retry schedule.
  failures int NOT NULL DEFAULT 0,
  failed_at bigint,
  -- What Retry-After asked for.
  not_before bigint
) ${CHURNING};
CREATE INDEX ON tangguh.queue (endpoint, due, delivery);

CREATE TABLE tangguh.attempts (
  delivery bigint NOT NULL,
  started_at timestamptz NOT NULL,
  number int NOT NULL,
  duration_ms int,
  status_code smallint,
  request_id uuid,
  error text,
  response text,
  PRIMARY KEY (delivery, number)
);`;

const FAN_OUT = `
CREATE FUNCTION tangguh.subscribers(event_type text) RETURNS SETOF int LANGUAGE sql STABLE AS $$
  SELECT seq FROM tangguh.endpoints
  WHERE lower(event_type COLLATE "C")
    LIKE ANY (CASE WHEN event_type ^@ 'raw.' THEN raw_patterns ELSE patterns END)
$$;

-- Ids that rise with time keep the inserts into their index together.
CREATE FUNCTION tangguh.new_event_id(at timestamptz) RETURNS text LANGUAGE sql AS $$
  SELECT 'msg_' || to_hex((extract(epoch FROM at) * 1000)::bigint)
    || right(replace(gen_random_uuid()::text, '-', ''), 16)
$$;

-- Stores each message that has a subscriber, with a delivery for each. Gives the endpoints it wrote for.
CREATE FUNCTION tangguh.fan_out(drafts jsonb, at timestamptz) RETURNS int[] LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
  written int[];
BEGIN
  WITH draft AS (
    SELECT * FROM jsonb_to_recordset(drafts) AS d(event_id text, event_type text,
      idempotency_key text, kind text, source text, resource_id text, customer_id text,
      order_id text, event_seq bigint, resource text)
  ), audience AS MATERIALIZED (
    SELECT event_type, ARRAY(SELECT * FROM tangguh.subscribers(event_type)) AS endpoints
    FROM draft GROUP BY event_type
  ), wanted AS MATERIALIZED (
    SELECT nextval('tangguh.messages_seq_seq') AS seq, * FROM (
      SELECT d.*, (SELECT endpoints FROM audience a WHERE a.event_type = d.event_type)
      FROM draft d OFFSET 0) d
    WHERE endpoints <> '{}'
  ), stored AS (
    INSERT INTO tangguh.messages (seq, created_at, event_seq, deliveries, event_id, event_type,
      idempotency_key, kind, source, resource_id, customer_id, order_id, resource)
    SELECT seq, at, event_seq, cardinality(endpoints), coalesce(event_id, tangguh.new_event_id(at)),
      event_type, idempotency_key, kind, source, resource_id, customer_id, order_id, resource
    FROM wanted
  ), delivery AS (
    SELECT nextval('tangguh.deliveries_id_seq') AS id, seq, endpoint, octet_length(resource) AS size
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
END $$;`;

const PUBLISH = String.raw`
-- An application's own message. "names" is as much of the resource as holds its ids. "written" is
-- null if the event id was seen before.
CREATE FUNCTION tangguh.publish_at(at timestamptz, event_type text, resource text, names jsonb,
  INOUT event_id text, OUT written int[]) LANGUAGE plpgsql AS $$
DECLARE
  kind text := lower(split_part(event_type, '.', 1));
  id text := coalesce(names ->> 'resource_id', names ->> (kind || '_id'), names ->> 'id');
BEGIN
  IF event_id IS NULL THEN
    event_id := tangguh.new_event_id(at);
  ELSE
    INSERT INTO tangguh.published_ids VALUES (publish_at.event_id) ON CONFLICT DO NOTHING;
    IF NOT FOUND THEN
      -- The first may be on no standby yet, and only a commit that wrote something waits for one.
      PERFORM FROM tangguh.published_ids p WHERE p.event_id = publish_at.event_id FOR KEY SHARE;
      RETURN;
    END IF;
  END IF;
  written := tangguh.fan_out(jsonb_build_array(jsonb_build_object(
    'event_id', event_id, 'event_type', event_type, 'resource', resource,
    'resource_id', left(id, 255),
    'customer_id', left(coalesce(CASE kind WHEN 'customer' THEN id END, names ->> 'customer_id'), 255),
    'order_id', left(coalesce(CASE kind WHEN 'order' THEN id END, names ->> 'order_id'), 255))), at);
END $$;

-- "anycompatible" takes json, jsonb and a quoted literal alike, which overloading cannot.
CREATE FUNCTION tangguh.publish(event_type text, resource anycompatible, event_id text DEFAULT NULL)
RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  problem text;
BEGIN
  -- The type comes first: the cast of a caller's own type would run with this function's rights.
  IF pg_typeof(resource) <> ALL ('{json,jsonb,text,varchar}'::regtype[]) THEN
    problem := 'resource must be json, jsonb or text';
  ELSIF (event_type COLLATE "C" ~* '^(?!raw\.)[a-z0-9_][a-z0-9_.:/-]{0,254}$') IS NOT TRUE THEN
    problem := 'event_type must be a name such as order.packed, and not start with "raw."';
  ELSIF event_id COLLATE "C" !~ '^[!-~]{1,255}$' THEN
    problem := 'event_id must be 1 to 255 ASCII characters without spaces';
  ELSIF octet_length(resource::text) > 5 * 2 ^ 20 THEN
    problem := 'resource must be at most 5 MiB';
  ELSIF jsonb_typeof(resource::jsonb) IS DISTINCT FROM 'object' THEN
    problem := 'resource must be a JSON object';
  END IF;
  IF problem IS NOT NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = 'tangguh.publish: ' || problem;
  END IF;
  RETURN (tangguh.publish_at(date_trunc('milliseconds', clock_timestamp()), event_type,
    resource::text, resource::jsonb, event_id)).event_id;
END $$;
REVOKE ALL ON FUNCTION tangguh.publish FROM PUBLIC;`;

export const delivery = sqlMigration(4, 'delivery', TABLES + FAN_OUT + PUBLISH);
