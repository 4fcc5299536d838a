import { type ResourceKey, resourceKey } from '../../domain/kinds/resource.js';
import type { StoredEvent } from '../../ingestion/event-rows.js';
import { isProjected } from '../../ingestion/event-status.js';
import { Payload } from '../../providers/payload.js';
import { readEvent } from '../../providers/read-event.js';
import type { Reading } from '../../providers/reading.js';
import type { Source } from '../../providers/source.js';

const SUBSTANCE = ['kind', 'resource_id', 'order_id', 'lookup_type', 'lookup_id', 'facts'] as const;

/** Reads an event with today's settings. Gives nothing if its body or its source is gone. */
export function reread(
  { source, body, headers, origin }: StoredEvent,
  sources: ReadonlyMap<string, Source>,
): Reading | undefined {
  const sender = sources.get(source);
  return sender && body ? readEvent(sender, new Payload(body, headers, origin)) : undefined;
}

/** The resource whose state the event's facts are part of. */
export function countsFor({ status, kind, source, resource_id }: StoredEvent): ResourceKey | null {
  return isProjected(status) && kind && resource_id !== null
    ? resourceKey(kind, source, resource_id)
    : null;
}

/**
 * What a replay does with an event. One that says something new of the same resource is amended in
 * place: taking it back and projecting it anew would tell consumers of a state that never was.
 */
export function planReplay(
  event: StoredEvent,
  reading: Reading | undefined,
): { keep: true } | { amend: Reading } | { requeue: Reading } {
  if (!reading) return event.status === 'failed' ? { requeue: kept(event) } : { keep: true };
  const lookupGaveUp = event.status === 'quarantined' && reading.status === 'pending';
  if (event.status === 'failed' || lookupGaveUp) return { requeue: reading };

  const setAside = reading.status === 'ignored' || reading.status === 'quarantined';
  const same =
    SUBSTANCE.every((name) => event[name] === reading[name]) &&
    (!setAside || (event.reason === reading.reason && event.details === reading.details));
  if (same) return { keep: true };

  const key = countsFor(event);
  const stays = !reading.status && key?.kind === reading.kind && key.id === reading.resource_id;
  return stays ? { amend: reading } : { requeue: reading };
}

function kept({
  kind,
  resource_id,
  order_id,
  lookup_type,
  lookup_id,
  facts,
}: StoredEvent): Reading {
  const substance = { kind, resource_id, order_id, lookup_type, lookup_id, facts, details: null };
  return lookup_id === null
    ? { ...substance, status: null, reason: null }
    : { ...substance, status: 'pending', reason: 'awaiting_lookup' };
}
