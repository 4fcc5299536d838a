import { sqlMigration } from './sql-migration.js';

export const upgrades = sqlMigration(
  10,
  'upgrades',
  `
-- A row for each format that stored data has to be brought to. A new database has none.
CREATE TABLE tangguh.upgrades (
  format int PRIMARY KEY,
  finished_at timestamptz
);
INSERT INTO tangguh.upgrades (format) SELECT 2 WHERE EXISTS (SELECT FROM tangguh.events);`,
);
