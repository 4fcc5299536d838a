import { sqlMigration } from './sql-migration.js';

export const lookupTraces = sqlMigration(
  19,
  'lookup_traces',
  `-- That of the latest request that asked for it and had one.
ALTER TABLE tangguh.lookups ADD traceparent text;`,
);
