import { sqlMigration } from './sql-migration.js';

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

export const modes = sqlMigration(8, 'modes', KNOWN_SOURCES);
