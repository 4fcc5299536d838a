import { sqlMigration } from './sql-migration.js';

export const keysAndAudit = sqlMigration(
  18,
  'keys_and_audit',
  `CREATE TABLE tangguh.keys (
  seq serial PRIMARY KEY,
  created_at timestamptz NOT NULL,
  last_used_at timestamptz,
  id text COLLATE "C" NOT NULL UNIQUE,
  name text NOT NULL,
  role text NOT NULL,
  -- SHA-256 in hex. A token is random, so a fast hash is safe.
  token_hash text NOT NULL
);

CREATE TABLE tangguh.audit (
  seq bigserial PRIMARY KEY,
  at timestamptz NOT NULL,
  -- The event that a write with a note has logged. The note is erased with that.
  event_seq bigint,
  key text COLLATE "C" NOT NULL,
  -- Null for a token of the environment.
  key_id text,
  action text NOT NULL,
  target text COLLATE "C" NOT NULL,
  note text,
  request_id text NOT NULL
);
CREATE INDEX ON tangguh.audit (key, seq);
CREATE INDEX ON tangguh.audit (key_id, seq) WHERE key_id IS NOT NULL;
CREATE INDEX ON tangguh.audit (action, seq);
CREATE INDEX ON tangguh.audit (target, seq);
CREATE INDEX ON tangguh.audit (event_seq) WHERE event_seq IS NOT NULL;`,
);
