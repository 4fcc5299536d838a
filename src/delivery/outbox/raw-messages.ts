import type { IncomingHttpHeaders } from 'node:http';
import { resourceKey } from '../../domain/kinds/resource.js';
import type { WorkItem } from '../../ingestion/event-rows.js';
import type { Sql } from '../../platform/database/sql.js';
import { MAX_ID_LENGTH } from '../../platform/values/text.js';
import { forwardedBody } from '../../providers/forwarded-body.js';
import { type Origin, Payload } from '../../providers/payload.js';
import type { Source } from '../../providers/source.js';
import type { OutboxMessage } from './outbox-message.js';

// The type goes into an HTTP header, so unusual characters in it are replaced.
// A lookup stores two sorts of event. An object that it fetched is not a webhook and is not
// forwarded; its id, which Tangguh made, starts with `lookup_` or `sha256_`. A missed webhook that
// it recovered has the provider's id, and is forwarded.
const READ_FORWARDED = `
  SELECT seq, event_type, origin, headers, body FROM (
    SELECT *, left('raw.' || source || '.' ||
      regexp_replace(coalesce(type, 'event'), '[^A-Za-z0-9_.:/-]', '_', 'g'), ${MAX_ID_LENGTH}) AS event_type
    FROM tangguh.events WHERE seq = ANY ($1)) e
  WHERE body IS NOT NULL AND NOT (origin = 'lookup' AND event_id ~ '^(lookup|sha256)_')
    AND EXISTS (SELECT FROM tangguh.subscribers(event_type))
  ORDER BY seq`;

interface Forwarded {
  seq: string;
  event_type: string;
  origin: Origin;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** Builds a `raw.*` message with the body of each of `events` that an endpoint subscribes to. */
export async function rawMessages(
  sql: Sql,
  events: readonly WorkItem[],
  sources: ReadonlyMap<string, Source>,
): Promise<OutboxMessage[]> {
  const bySeq = new Map(events.map((work) => [work.seq, work]));
  const rows = await sql.query<Forwarded>(READ_FORWARDED, [[...bySeq.keys()]]);
  return rows.map(({ seq, event_type, origin, headers, body }) => {
    const { kind, source, resource_id, order_id } = bySeq.get(seq) as WorkItem;
    const provider = sources.get(source)?.provider;
    return {
      event_type,
      resource: forwardedBody(new Payload(body, headers, origin), provider),
      kind,
      source: kind ? resourceKey(kind, source, '').source : source,
      resource_id,
      order_id: kind === 'order' ? resource_id : order_id,
      event_seq: seq,
    };
  });
}
