import { CHURNING, countStatuses, sqlMigration } from './sql-migration.js';

export const lookups = sqlMigration(
  5,
  'lookups',
  `
-- What is to be asked of a provider: one row for each object, however often it is asked for.
CREATE TABLE tangguh.lookups (
  source text COLLATE "C" NOT NULL,
  type text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  priority smallint NOT NULL,
  notify boolean NOT NULL,
  -- An event waits for the answer.
  awaited boolean NOT NULL,
  asked_at timestamptz NOT NULL,
  -- While it is claimed, this is the end of the lease.
  due_at timestamptz NOT NULL,
  -- An answer that was asked for before this time is not the last one.
  last_due_at timestamptz NOT NULL,
  claim uuid,
  tries int NOT NULL DEFAULT 0,
  missing_since timestamptz,
  last_error text,
  -- What tangguh.counts counts the rows by: their source. Sweeps never end, so they are left out.
  status text GENERATED ALWAYS AS (CASE type WHEN '@sweep' THEN '' ELSE source END) STORED,
  PRIMARY KEY (id, type, source)
) ${CHURNING};
CREATE INDEX ON tangguh.lookups (source, priority, due_at);
CREATE INDEX ON tangguh.lookups (status, asked_at);
${countStatuses('lookups')}

-- How far each walk through a list has come. Its next page is a row of lookups.
CREATE TABLE tangguh.sweeps (
  source text COLLATE "C" NOT NULL,
  name text COLLATE "C" NOT NULL,
  since timestamptz,
  cursor text,
  found bigint NOT NULL DEFAULT 0,
  started_at timestamptz NOT NULL,
  finished_at timestamptz,
  PRIMARY KEY (source, name)
);

CREATE TABLE tangguh.api_turns (
  source text COLLATE "C" PRIMARY KEY,
  next_at timestamptz NOT NULL,
  paused_until timestamptz
) WITH (fillfactor = 30);

CREATE INDEX resources_unfinished ON tangguh.resources (source, changed_at, seq) WHERE
  CASE kind
    WHEN 'order' THEN status <> 'canceled' AND payment_status IN ('unpaid', 'pending', 'partially_paid')
    ELSE status IN ('pending', 'authorized', 'draft', 'open', 'past_due', 'incomplete')
  END;
`,
);
