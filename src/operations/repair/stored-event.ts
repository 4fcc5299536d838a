import { type ResourceKey, resourceKey } from '../../domain/kinds/resource.js';
import type { StoredEvent } from '../../ingestion/event-rows.js';
import { isProjected } from '../../ingestion/event-status.js';
import { Payload } from '../../providers/payload.js';
import { readEvent } from '../../providers/read-event.js';
import type { Reading } from '../../providers/reading.js';
import type { Source } from '../../providers/source.js';

/** Reads an event's body again with the current settings, unless its body or its source is gone. */
export function readStoredEvent(
  { source, body, headers, origin, mode, received_mode, taken_at }: StoredEvent,
  sources: ReadonlyMap<string, Source>,
): Reading | undefined {
  const sender = sources.get(source);
  if (!sender || !body) return undefined;
  // Format 1 stored no mode with an event, so it keeps the one that the upgrade found for it.
  const receivedMode = received_mode ?? mode;
  return readEvent(sender, new Payload(body, headers, origin), { now: taken_at, receivedMode });
}

/** The resource that an event's facts were projected into, if any. */
export function projectedResourceOf({
  status,
  kind,
  source,
  resource_id,
}: StoredEvent): ResourceKey | null {
  return isProjected(status) && kind && resource_id !== null
    ? resourceKey(kind, source, resource_id)
    : null;
}
