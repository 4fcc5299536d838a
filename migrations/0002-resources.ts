import { compress, sqlMigration } from './sql-migration.js';

// PostgreSQL's JSON operators fail on \u0000 and on half a surrogate pair, and one such row would
// fail a whole report. Escaped backslashes are respelled first, so that they are not mistaken.
const METADATA = String.raw`regexp_replace(replace(metadata, '\\', '\u005c'),
  '\\u(0000|d[89a-f][0-9a-f]{2})', '\\ufffd', 'g')::json AS metadata`;

function view(kind: string, columns: string): string {
  return `CREATE VIEW tangguh.${kind}s AS
    SELECT id, ${columns}, status, provider_status, customer_id, amount, currency, ${METADATA},
           updated_at, last_event_id, changed_at, revision, ambiguous
    FROM tangguh.resources WHERE kind = '${kind}';`;
}

export const resources = sqlMigration(
  2,
  'resources',
  `
CREATE TABLE tangguh.resources (
  seq bigserial,
  changed_at timestamptz NOT NULL,
  updated_at timestamptz,
  paid_at timestamptz,
  current_period_end timestamptz,
  revision int NOT NULL,
  ambiguous boolean NOT NULL,
  cancel_at_period_end boolean,
  shop_record boolean,
  kind text COLLATE "C" NOT NULL,
  -- Empty for an order, which all sources share.
  source text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  status text COLLATE "C",
  provider_status text,
  payment_status text COLLATE "C",
  customer_id text COLLATE "C",
  order_id text COLLATE "C",
  invoice_id text COLLATE "C",
  subscription_id text COLLATE "C",
  currency text,
  method text,
  last_event_id text,
  amount numeric,
  amount_paid numeric,
  amount_refunded numeric,
  attention text[],
  -- The events whose facts can still matter, so that a long history is not read again.
  basis bigint[] NOT NULL,
  metadata text NOT NULL,
  PRIMARY KEY (id, kind, source)
);
${compress('resources', 'metadata')}
CREATE INDEX ON tangguh.resources (kind, seq);
CREATE INDEX ON tangguh.resources (kind, status, seq);
CREATE INDEX ON tangguh.resources (kind, changed_at, seq);
CREATE INDEX ON tangguh.resources (source, kind, seq) WHERE kind <> 'order';
CREATE INDEX ON tangguh.resources (kind, paid_at, seq) WHERE paid_at IS NOT NULL;
CREATE INDEX ON tangguh.resources (customer_id, kind, seq) WHERE customer_id IS NOT NULL;
CREATE INDEX ON tangguh.resources (order_id, kind, seq) WHERE order_id IS NOT NULL;
CREATE INDEX ON tangguh.resources (payment_status, seq) WHERE kind = 'order';
${['overpaid', 'underpaid', 'currency_mismatch', 'disputed', 'reversed', 'paid_but_canceled']
  .map((flag) => `CREATE INDEX ON tangguh.resources (seq) WHERE attention @> '{${flag}}';`)
  .join('\n')}
CREATE INDEX ON tangguh.resources (seq) WHERE attention <> '{}';

${view('invoice', 'source, amount_paid, amount_refunded, paid_at, subscription_id, order_id')}
${view('payment', 'source, amount_refunded, paid_at, method, order_id, invoice_id')}
${view('subscription', 'source, current_period_end, cancel_at_period_end')}
${view('order', 'payment_status, amount_paid, paid_at, attention')}
`,
);
