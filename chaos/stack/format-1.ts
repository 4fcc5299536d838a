// A database as the first release would have left it, made without that release. The schema and the
// functions are those of its dump, and the rows have the form of those in the dump.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { queryOnce } from '../../test/support/postgres.ts';
import type { Webhook } from '../wire-format.ts';

const DUMP = new URL('../../test/upgrade/fixtures/format-1/server.sql', import.meta.url);
const STORED_AT = '2026-03-11T00:00:00Z';

// The dump's own rows need other sources and keys. Triggers are off, as one forbids emptying the log.
const EMPTY_TABLES = `
  SET session_replication_role = replica;
  DO $$ BEGIN
    EXECUTE (SELECT 'TRUNCATE ' || string_agg('tangguh.' || tablename, ', ') FROM pg_tables
             WHERE schemaname = 'tangguh' AND tablename NOT IN ('migrations', 'pruned_until'));
  END $$`;

/** The webhooks of an order in dollars that had one payment. */
export type OldOrder = [creation: Webhook, payment: Webhook];

interface Envelope {
  occurred_at: string;
  resource: {
    id: string;
    amount: number;
    amount_refunded?: number;
    order_id?: string;
    paid_at?: string;
  };
}

export async function storeAsFormat1(url: string, orders: OldOrder[]): Promise<void> {
  await queryOnce(url, `${readFileSync(DUMP, 'utf8')}; ${EMPTY_TABLES}`);
  const rows = orders.flatMap((order, index) => rowsOfOrder(order, 2 * index + 1));
  for (const table of ['events', 'outcomes', 'resources'] as const) {
    await queryOnce(
      url,
      `INSERT INTO tangguh.${table} SELECT * FROM json_populate_recordset(NULL::tangguh.${table}, $1)`,
      [JSON.stringify(rows.map((row) => row[table]))],
    );
  }
  await queryOnce(
    url,
    `SELECT setval('tangguh.events_seq_seq', ${rows.length}), setval('tangguh.resources_seq_seq', ${rows.length});
     ANALYZE`,
  );
}

function rowsOfOrder([creation, payment]: OldOrder, seq: number) {
  const price = (JSON.parse(creation.body) as Envelope).resource.amount;
  const { amount, paid_at = null } = (JSON.parse(payment.body) as Envelope).resource;
  const covered = amount >= price;
  return [
    rowsOfEvent(creation, seq, 'open', {
      kind: 'order',
      source: '',
      revision: 2,
      payment_status: covered ? 'paid' : 'partially_paid',
      amount_paid: amount.toFixed(2),
      paid_at: covered ? paid_at : null,
      attention: covered ? [] : ['underpaid'],
    }),
    rowsOfEvent(payment, seq + 1, 'succeeded', {
      kind: 'payment',
      revision: 1,
      amount_refunded: '0.00',
    }),
  ];
}

/** The rows of an event that is the only one of its resource. `state` is what it does not itself state. */
function rowsOfEvent(
  { source, id: event_id, type, body }: Webhook,
  seq: number,
  status: string,
  state: { kind: string } & Record<string, unknown>,
) {
  const { occurred_at, resource } = JSON.parse(body) as Envelope;
  const { id, amount, amount_refunded, order_id, paid_at } = resource;
  const fields = {
    status,
    provider_status: status,
    amount: String(amount),
    currency: 'USD',
    amount_refunded: amount_refunded?.toString(),
    paid_at,
    order_id,
  };
  const time = occurred_at;
  const event = { seq, received_at: STORED_AT, source, event_id };
  return {
    events: {
      ...event,
      type,
      status_code: 202,
      notify: true,
      erased: false,
      origin: 'webhook',
      key_id: 'default',
      answer: 'queued',
      payload_hash: `\\x${hash('sha256', body)}`,
      headers: { 'x-webhook-id': event_id },
      body: `\\x${Buffer.from(body).toString('hex')}`,
    },
    outcomes: {
      ...event,
      processed_at: STORED_AT,
      status: 'applied',
      kind: state.kind,
      resource_id: id,
      order_id,
      facts: JSON.stringify([{ time, fields, metadata: {}, mergeMetadata: true }]),
    },
    resources: {
      ...fields,
      seq,
      source,
      id,
      amount: amount.toFixed(2),
      changed_at: STORED_AT,
      updated_at: time,
      last_event_id: event_id,
      ambiguous: false,
      basis: [seq],
      metadata: '{}',
      ...state,
    },
  };
}
