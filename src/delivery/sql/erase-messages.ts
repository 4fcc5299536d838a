import type { Kind } from '../../domain/kinds/kinds.js';
import { sqlFunction, SYNCHRONOUS_COMMIT } from '../../platform/database/sql-function.js';
import { lockLanes } from './lock-lanes.js';

const PAGE_SIZE = 2000;

/** What a message is about. */
export interface ListedMessage {
  seq: string;
  kind: Kind | null;
  source: string | null;
  resource_id: string | null;
  customer_id: string | null;
  order_id: string | null;
  /** The event that it forwards, and whether that has been erased. */
  event_seq: string | null;
  event_erased: boolean | null;
  deliveries: number;
  /** In bytes. Null if it has been erased. */
  size: number | null;
}

/** Lists the next page of a range of messages. */
export const listMessages = sqlFunction<[after: string, last: string], ListedMessage>(
  'list_messages',
  {
    args: 'after bigint, last_seq bigint',
    returns: `TABLE (seq bigint, kind text, source text, resource_id text, customer_id text, order_id text,
      event_seq bigint, event_erased boolean, deliveries int, size int)`,
    body: `BEGIN
      RETURN QUERY
      SELECT m.seq, m.kind, m.source, m.resource_id, m.customer_id, m.order_id, m.event_seq,
             CASE WHEN m.event_seq IS NOT NULL THEN (SELECT erased FROM tangguh.events WHERE seq = m.event_seq) END,
             m.deliveries, octet_length(m.resource)
      FROM tangguh.messages m WHERE m.seq > after AND m.seq <= last_seq ORDER BY m.seq LIMIT ${PAGE_SIZE};
    END`,
  },
);

/**
 * Erases, for good, the bodies of some messages and the endpoints' responses to them. A pending delivery
 * becomes dead, because there is nothing left to send. With its row of the queue gone, an attempt that is
 * under way is not recorded, and neither is the response to it.
 */
export const eraseMessages = sqlFunction<[seqs: string[]]>('erase_messages', {
  args: 'seqs bigint[]',
  returns: 'void',
  body: `DECLARE
      ids bigint[]; endpoints int[];
    BEGIN
      PERFORM ${SYNCHRONOUS_COMMIT};
      -- The keys are collected in arrays, so that each = ANY below is an index lookup and not a
      -- join.
      SELECT array_agg(id), array_agg(DISTINCT endpoint) INTO ids, endpoints
      FROM tangguh.deliveries WHERE message = ANY (seqs);
      ${lockLanes('endpoints')};

      UPDATE tangguh.messages SET resource = NULL, customer_id = NULL, order_id = NULL, event_seq = NULL
      WHERE seq = ANY (seqs);
      DELETE FROM tangguh.queue WHERE delivery = ANY (ids);
      -- status || '' hides the column from the indexes on status, which would read every pending
      -- delivery. That leaves the primary key.
      UPDATE tangguh.deliveries SET status = 'dead' WHERE id = ANY (ids) AND status || '' = 'pending';
      UPDATE tangguh.attempts SET response = NULL WHERE delivery = ANY (ids) AND response IS NOT NULL;
    END`,
});
