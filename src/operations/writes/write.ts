import type { Fact } from '../../domain/kinds/fact.js';
import type { Mode } from '../../domain/kinds/mode.js';
import type { ResourceKey } from '../../domain/kinds/resource.js';
import type { VOID_TYPES } from '../../ingestion/voids.js';
import { type JsonObject, parseJson } from '../../platform/values/json.js';
import { toMetadata } from '../../providers/check-statement.js';
import type { Reading } from '../../providers/reading.js';

/**
 * The body of an event of `_api`. It has all that its call found out, so a replay reads the same from it.
 * These bodies are stored, so no member may change its meaning.
 */
export interface Write {
  type:
    | 'order.stated'
    | 'payment.recorded'
    | 'refund.recorded'
    | 'payment.assigned'
    | 'invoice.assigned'
    | 'attention.resolved'
    | (typeof VOID_TYPES)[number];
  mode: Mode;
  /** Absent for a void or a restore of an event that names none. */
  resource?: ResourceKey;
  /** The order that a payment or an invoice names. */
  order_id?: string | null;
  /** Absent for a void or a restore. */
  fact?: Omit<Fact, 'metadata' | 'mode'> & { metadata?: JsonObject };
  /** What a void or a restore is about. */
  event?: { source: string; event_id: string };
  note?: string;
}

export function readWrite(body: Buffer): Reading {
  const { mode, resource, order_id, fact } = parseJson(body) as unknown as Write;
  const facts: Fact[] = fact ? [{ ...fact, mode, metadata: toMetadata(fact.metadata) }] : [];
  return {
    status: null,
    reason: null,
    details: null,
    kind: resource?.kind ?? null,
    resource_id: resource?.id ?? null,
    resource_source: resource?.source || null,
    order_id: order_id ?? null,
    mode,
    facts: JSON.stringify(facts),
    lookup_type: null,
    lookup_id: null,
  };
}
