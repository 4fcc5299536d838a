import { createHash } from 'node:crypto';
import { COMPARED_FIELDS, differences } from '../../domain/kinds/changes.js';
import { descriptorOf } from '../../domain/kinds/kinds.js';
import type { Mode } from '../../domain/kinds/mode.js';
import { present, type Resource } from '../../domain/kinds/resource.js';
import { RawJson, writeJson } from '../../platform/values/json.js';
import { MAX_ID_LENGTH } from '../../platform/values/text.js';
import { withTraceparent } from '../dispatch/envelope.js';
import type { Notice } from './notices.js';
import type { MessageContext, OutboxMessage } from './outbox-message.js';

/** Old metadata that is longer is left out of `previous`, so that it cannot double a large message. */
const MAX_PREVIOUS_METADATA_BYTES = 64 * 2 ** 10;

export function changeMessage(
  { type, before, after, cause }: Notice,
  traceparent?: string,
): OutboxMessage {
  const resource = (after ?? before) as Resource;
  const { kind, source, id, customer_id, order_id, revision } = resource;
  const mode = resource.mode as Mode | null;
  const shown = after ? present(after) : removedResource(resource);
  shown.version = revision;
  const previous = previousValues(resource, before, after);
  const context = writeJson({ previous, cause: cause ?? null, mode } satisfies MessageContext);
  return {
    event_type: type,
    mode,
    idempotency_key: idempotencyKey(type, resource),
    resource: writeJson(shown),
    context: traceparent ? withTraceparent(context, traceparent) : context,
    kind,
    source,
    resource_id: id,
    customer_id,
    order_id: kind === 'order' ? id : order_id,
  };
}

/** Messages that report the same transition get the same key, so a consumer can act only once. */
function idempotencyKey(type: string, { kind, source, id, revision }: Resource): string {
  const prefix = `${type}:${source && `${source}:`}`;
  const suffix =
    descriptorOf(kind).statusesCycle || /\.(updated|removed)$/.test(type) ? `:${revision}` : '';
  const key = prefix + id + suffix;
  if (key.length <= MAX_ID_LENGTH) return key;
  return prefix + createHash('sha256').update(id).digest('hex') + suffix;
}

function previousValues(
  { kind }: Resource,
  before: Resource | undefined,
  after: Resource | undefined,
): Record<string, unknown> {
  const previous: Record<string, unknown> = {};
  const changes = differences(before, after, COMPARED_FIELDS[kind]) ?? {};
  for (const [name, [old]] of Object.entries(changes)) previous[name] = old;
  const metadata = changes.metadata && before?.metadata;
  if (metadata && Buffer.byteLength(metadata) <= MAX_PREVIOUS_METADATA_BYTES) {
    previous.metadata = new RawJson(metadata);
  }
  return previous;
}

/**
 * The body of a `.removed` message. An order is removed with its last payment, so the body tells a
 * consumer that keeps a copy that the order is now unpaid.
 */
function removedResource({ kind, source, id }: Resource): Record<string, unknown> {
  return kind === 'order' ? { id, payment_status: 'unpaid', amount_paid: '0' } : { id, source };
}
