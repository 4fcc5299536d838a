import { createHash } from 'node:crypto';
import { descriptorOf } from '../../domain/kinds/kinds.js';
import { present, type Resource } from '../../domain/kinds/resource.js';
import type { Change } from '../../domain/projection/announce.js';
import type { ProjectedBatch } from '../../domain/projection/resource-writer.js';
import { writeJson } from '../../platform/values/json.js';
import { MAX_ID_LENGTH } from '../../platform/values/text.js';
import type { OutboxMessage } from './outbox-message.js';

/** A change to announce. Its message is built only if the type has a subscriber. */
export interface ChangeNotice {
  type: string;
  resource: Resource;
}

export function noticesOf({ changes, removals }: ProjectedBatch): ChangeNotice[] {
  const notices = removals.map(({ resource }) => ({ type: `${resource.kind}.removed`, resource }));
  for (const change of changes) {
    if (!change.notify) continue;
    for (const type of typesOf(change)) notices.push({ type, resource: change.after });
  }
  return notices;
}

function typesOf({ before, after }: Change): string[] {
  const { kind, status, payment_status } = after;
  const types: string[] = [];
  if (status !== null && status !== before?.status) types.push(`${kind}.${status}`);
  // A new order starts as unpaid, and sends no `order.unpaid`. That message would use up the
  // idempotency key, and consumers would ignore the one that is sent when a paid order loses its
  // money.
  if (payment_status !== null && payment_status !== (before?.payment_status ?? 'unpaid')) {
    types.push(`${kind}.${payment_status}`);
  }
  return types.length > 0 ? types : [`${kind}.updated`];
}

/** Messages that report the same transition get the same key, so a consumer can act only once. */
function idempotencyKey(type: string, { kind, source, id, revision }: Resource): string {
  const prefix = source ? `${type}:${source}:` : `${type}:`;
  const suffix =
    descriptorOf(kind).statusesCycle || /\.(updated|removed)$/.test(type) ? `:${revision}` : '';
  const key = prefix + id + suffix;
  if (key.length <= MAX_ID_LENGTH) return key;
  return prefix + createHash('sha256').update(id).digest('hex') + suffix;
}

export function changeMessage({ type, resource }: ChangeNotice): OutboxMessage {
  const { kind, source, id, customer_id, order_id, revision } = resource;
  const shown = type.endsWith('.removed') ? removedResource(resource) : present(resource);
  shown.version = revision;
  return {
    event_type: type,
    idempotency_key: idempotencyKey(type, resource),
    resource: writeJson(shown),
    kind,
    source,
    resource_id: id,
    customer_id,
    order_id: kind === 'order' ? id : order_id,
  };
}

/**
 * The body of a `.removed` message. An order is removed with its last payment, so the body tells a
 * consumer that keeps a copy that the order is now unpaid.
 */
function removedResource({ kind, source, id }: Resource): Record<string, unknown> {
  return kind === 'order' ? { id, payment_status: 'unpaid', amount_paid: '0' } : { id, source };
}
