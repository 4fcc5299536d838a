import { sqlMigration } from './sql-migration.js';

export const pastCursors = sqlMigration(
  11,
  'past_cursors',
  `ALTER TABLE tangguh.sweeps ADD past_cursors text[] NOT NULL DEFAULT '{}';`,
);
