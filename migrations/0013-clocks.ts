import { sqlMigration } from './sql-migration.js';

export const clocks = sqlMigration(
  13,
  'clocks',
  `
-- The replicas whose machine's clock differs from the database's. Each renews its own row.
CREATE TABLE tangguh.skewed_replicas (
  replica text COLLATE "C" PRIMARY KEY,
  -- Positive if the machine is ahead.
  skew_seconds float8 NOT NULL,
  reported_at timestamptz NOT NULL
);

-- Format 1 dated events by each replica's own clock. If that was fast, payments that are made from now
-- on would count as old ones, and their orders would never be announced.
UPDATE tangguh.upgrades SET old_until = now() WHERE old_until > now();
`,
);
