import { addToView, sqlMigration } from './sql-migration.js';

export const subscriptions = sqlMigration(
  17,
  'subscriptions',
  `
ALTER TABLE tangguh.resources
  ADD current_period_start timestamptz,
  ADD trial_end timestamptz,
  ADD cancel_at timestamptz,
  ADD ended_at timestamptz,
  ADD collection_paused boolean,
  ADD user_id text COLLATE "C",
  ADD items text,
  ADD checkout_subscription_id text COLLATE "C",
  ADD checkout_user_id text COLLATE "C";
CREATE INDEX ON tangguh.resources (user_id, kind, seq) WHERE user_id IS NOT NULL;
CREATE INDEX ON tangguh.resources (checkout_subscription_id) WHERE checkout_subscription_id IS NOT NULL;

${addToView(
  'subscriptions',
  'items::json AS items, user_id, current_period_start, trial_end, cancel_at, ended_at, collection_paused',
)}
`,
);
