import { sqlMigration } from './sql-migration.js';

export const erasures = sqlMigration(
  14,
  'erasures',
  `-- A row for each customer or order that has been erased.
CREATE TABLE tangguh.erasures (
  id serial PRIMARY KEY,
  field text COLLATE "C" NOT NULL,
  subject text COLLATE "C" NOT NULL,
  -- It covers the events with a lower seq, and the answers to lookups with a lower asked_seq.
  until_seq bigint NOT NULL DEFAULT 0,
  until_time timestamptz,
  -- The key of the hashes that stand in for metadata. It is kept only until the erasure is complete.
  tag_key bytea,
  UNIQUE (subject, field)
);

-- The resources that an erasure has come upon. The bodies that led to them are gone.
CREATE TABLE tangguh.erasure_scopes (
  erasure integer NOT NULL,
  -- 0: some events about it are erased. 1: all are. 2: so are all that name this order.
  reach smallint NOT NULL,
  id text COLLATE "C" NOT NULL,
  kind text COLLATE "C" NOT NULL,
  source text COLLATE "C" NOT NULL,
  PRIMARY KEY (erasure, id, kind, source)
);
CREATE INDEX ON tangguh.erasure_scopes (id);

-- The place in the log at which it was last asked for.
ALTER TABLE tangguh.lookups ADD asked_seq bigint NOT NULL DEFAULT 0;

-- Only erasures used these, and they now list all messages.
DROP INDEX tangguh.messages_customer_id_idx, tangguh.messages_order_id_idx;`,
);
