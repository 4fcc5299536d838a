import { CHURNING, sqlMigration } from './sql-migration.js';

export const changes = sqlMigration(
  16,
  'changes',
  `-- The keys of the resources that a transaction has changed, until they are numbered.
CREATE TABLE tangguh.new_changes (
  id bigserial PRIMARY KEY,
  size integer NOT NULL,
  keys jsonb NOT NULL
) ${CHURNING};

-- The feed: the number of each resource's latest change, for each mode that it has had.
CREATE TABLE tangguh.changes (
  number bigint NOT NULL,
  id text COLLATE "C" NOT NULL,
  kind text COLLATE "C" NOT NULL,
  source text COLLATE "C" NOT NULL,
  mode text COLLATE "C" NOT NULL,
  PRIMARY KEY (kind, mode, number)
);
CREATE INDEX ON tangguh.changes (id);

-- The numbers that this database has given out. Each start of the server, and each copy of the database,
-- begins a new range far above the last. So a cursor from a history that was lost is in no range.
CREATE TABLE tangguh.change_ranges (
  first bigint PRIMARY KEY,
  last bigint NOT NULL,
  origin text NOT NULL
) WITH (fillfactor = 30);`,
);
