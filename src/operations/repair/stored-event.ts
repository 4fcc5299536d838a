import type { ResourceKey } from '../../domain/kinds/resource.js';
import { API_SOURCE } from '../../domain/kinds/write.js';
import { resourceOfEvent } from '../../ingestion/erasure/mentions.js';
import type { StoredEvent } from '../../ingestion/event-rows.js';
import { isProjected } from '../../ingestion/event-status.js';
import { Payload } from '../../providers/payload.js';
import { readEvent } from '../../providers/read-event.js';
import type { Reading } from '../../providers/reading.js';
import type { Source } from '../../providers/source.js';
import { readWrite } from '../writes/write.js';

/** Reads an event's body again with the current settings, unless its body or its source is gone. */
export function readStoredEvent(
  { source, body, headers, origin, mode, received_mode, taken_at }: StoredEvent,
  sources: ReadonlyMap<string, Source>,
): Reading | undefined {
  if (source === API_SOURCE && body) return readWrite(body);
  const sender = sources.get(source);
  if (!sender || !body) return undefined;
  // Format 1 stored no mode with an event, so it keeps the one that the upgrade found for it.
  const receivedMode = received_mode ?? mode;
  return readEvent(sender, new Payload(body, headers, origin), { now: taken_at, receivedMode });
}

/** The resource that an event's facts were projected into, if any. */
export function projectedResourceOf(event: StoredEvent): ResourceKey | null {
  return (isProjected(event.status) && resourceOfEvent(event)) || null;
}

/** The reading that was stored with an event, for one whose body or source is gone. */
export function storedReading(event: StoredEvent): Reading {
  const { kind, resource_id, resource_source, order_id, lookup_type, lookup_id, mode, facts } =
    event;
  const subject = { kind, resource_id, resource_source, order_id };
  const fields = { ...subject, lookup_type, lookup_id, mode, facts, details: null };
  return lookup_id === null
    ? { ...fields, status: null, reason: null }
    : { ...fields, status: 'pending', reason: 'awaiting_lookup' };
}
