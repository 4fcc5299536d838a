import { sqlMigration } from './sql-migration.js';

export const setAside = sqlMigration(
  12,
  'set_aside',
  `ALTER TABLE tangguh.work
     ADD subject text COLLATE "C" NOT NULL GENERATED ALWAYS AS (coalesce(
       'order ' || CASE kind WHEN 'order' THEN resource_id ELSE order_id END,
       kind || ' ' || source || '/' || resource_id,
       'event ' || source || '/' || event_id)) STORED,
     ADD track text COLLATE "C";
   CREATE INDEX work_set_aside ON tangguh.work (track, subject, seq) WHERE track IS NOT NULL;`,
);
