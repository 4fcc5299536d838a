import { isUtf8 } from 'node:buffer';
import type { IncomingHttpHeaders } from 'node:http';
import { resourceKey } from '../../domain/kinds/resource.js';
import type { Origin } from '../../ingestion/event-status.js';
import type { WorkItem } from '../../ingestion/sql/claim-work.js';
import type { Sql } from '../../platform/database/sql.js';
import { isObject, type Json, writeJson } from '../../platform/values/json.js';
import { MAX_ID_LENGTH } from '../../platform/values/text.js';
import { midtrans } from '../../providers/midtrans/index.js';
import { Payload } from '../../providers/payload.js';
import type { Provider } from '../../providers/provider.js';
import type { Source } from '../../providers/source.js';
import type { Draft } from './draft.js';

// The type goes into a header, so it keeps only plain characters. A fetched object is no inbound
// event, and is told by an id of our making; an event that a lookup found missing has its sender's.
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

/** The messages that forward those of `events` that an endpoint has named. */
export async function rawMessages(
  sql: Sql,
  events: readonly WorkItem[],
  sources: ReadonlyMap<string, Source>,
): Promise<Draft[]> {
  const bySeq = new Map(events.map((work) => [work.seq, work]));
  const rows = await sql.query<Forwarded>(READ_FORWARDED, [[...bySeq.keys()]]);
  return rows.map(({ seq, event_type, origin, headers, body }) => {
    const { kind, source, resource_id, order_id } = bySeq.get(seq) as WorkItem;
    // A source that only another replica knows yet may be Midtrans, whose signature must not go out.
    const provider = sources.get(source)?.provider ?? midtrans;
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

/** A `resource` is an object, so any other body is wrapped in one. */
export function forwardedBody(payload: Payload, provider: Provider): string {
  const { body } = payload;
  if (provider.forward && (provider !== midtrans || isObject(jsonOf(payload)))) {
    const json = provider.forward(payload);
    return writeJson(isObject(json) ? json : { body: writeJson(json) });
  }
  if (isObject(jsonOf(payload))) return new TextDecoder().decode(body);
  const content = isUtf8(body)
    ? { body: body.toString() }
    : { body_base64: body.toString('base64') };
  return JSON.stringify({ content_type: payload.header('content-type') ?? null, ...content });
}

function jsonOf(payload: Payload): Json | undefined {
  try {
    return payload.json();
  } catch {
    return undefined;
  }
}
