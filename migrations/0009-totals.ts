import { CHURNING, sqlMigration } from './sql-migration.js';

/** Notes that some rows of movements have come (`+`) or gone (`-`). */
const notePending = (rows: string, sign: '+' | '-'): string => `INSERT INTO tangguh.pending_sums
    SELECT date_bin('15 minutes', occurred_at, 'epoch'), ${sign}count(*), source,
      coalesce(currency, ''), mode, type, ${sign}sum(amount)
    FROM ${rows} GROUP BY 1, 3, 4, 5, 6;`;

const trigger = (operation: string, referencing: string): string =>
  `CREATE TRIGGER sum_${operation} AFTER ${operation} ON tangguh.movement_rows ${referencing}
  FOR EACH STATEMENT EXECUTE FUNCTION tangguh.note_pending_sums();`;

export const totals = sqlMigration(
  9,
  'totals',
  `
CREATE INDEX movement_rows_by_customer ON tangguh.movement_rows (customer_id, occurred_at, id)
  WHERE customer_id IS NOT NULL;
-- These four columns have few values, so one index serves a filter by any of them.
CREATE INDEX movement_rows_by_group ON tangguh.movement_rows
  ((source || ' ' || coalesce(currency, '') || ' ' || mode || ' ' || type), occurred_at, id);
-- The condition on event_seq is always true. It keeps all but timelines from taking this index.
CREATE INDEX movement_rows_by_order_event ON tangguh.movement_rows (order_id, event_seq)
  WHERE order_id IS NOT NULL AND event_seq > 0;
CREATE INDEX events_test ON tangguh.events (received_at, seq) WHERE mode = 'test';

-- What the movements of each day, each two hours and each quarter of an hour come to, in UTC.
CREATE TABLE tangguh.movement_sums (
  starts_at timestamptz NOT NULL,
  -- How many there are.
  movements bigint NOT NULL,
  seconds int NOT NULL,
  source text COLLATE "C" NOT NULL,
  -- Empty for movements that have none.
  currency text COLLATE "C" NOT NULL,
  mode text COLLATE "C" NOT NULL,
  payments numeric NOT NULL,
  refunds numeric NOT NULL,
  chargebacks numeric NOT NULL,
  credits numeric NOT NULL,
  PRIMARY KEY (seconds, starts_at, source, currency, mode)
);

-- What movement_sums does not include yet, by the quarter of an hour. Whoever changes movements only
-- appends here, and so waits for no other writer.
CREATE TABLE tangguh.pending_sums (
  starts_at timestamptz NOT NULL,
  -- How many have come, or if negative, gone.
  movements bigint NOT NULL,
  source text COLLATE "C" NOT NULL,
  currency text COLLATE "C" NOT NULL,
  mode text COLLATE "C" NOT NULL,
  type text COLLATE "C" NOT NULL,
  amount numeric NOT NULL
) ${CHURNING};
CREATE INDEX ON tangguh.pending_sums (starts_at);

CREATE FUNCTION tangguh.note_pending_sums() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP IN ('INSERT', 'UPDATE') THEN
    ${notePending('added', '+')}
  END IF;
  IF TG_OP IN ('DELETE', 'UPDATE') THEN
    ${notePending('removed', '-')}
  END IF;
  IF TG_OP = 'TRUNCATE' THEN
    TRUNCATE tangguh.pending_sums, tangguh.movement_sums;
  END IF;
  RETURN NULL;
END $$;
${trigger('insert', 'REFERENCING NEW TABLE AS added')}
${trigger('update', 'REFERENCING NEW TABLE AS added OLD TABLE AS removed')}
${trigger('delete', 'REFERENCING OLD TABLE AS removed')}
${trigger('truncate', '')}
${notePending('tangguh.movement_rows', '+')}`,
);
