import type { Kind } from '../domain/kinds/kinds.js';
import type { Mode } from '../domain/kinds/mode.js';

export type IgnoredReason = 'unknown_type' | 'mode_mismatch' | 'provider_test' | 'looked_up';
export type QuarantineReason =
  'unsupported_version' | 'domain_error' | 'unreadable' | 'status_mismatch' | 'future_time';
export type ReadingReason = IgnoredReason | QuarantineReason | 'awaiting_lookup' | 'voided';

/** An object to fetch from a provider. `type` is a kind, or the provider's own name for a part. */
export interface LookupTarget {
  type: string;
  id: string;
}

/**
 * Everything that was read from an event's body, checked and shaped like its database columns. An
 * event is about at most one resource. An event that is not projected still names that resource
 * where it can, so that it shows in the resource's timeline.
 */
export interface Reading {
  /** Set, with its reason, when the event has no facts to project. */
  status: 'ignored' | 'quarantined' | 'pending' | null;
  reason: ReadingReason | null;
  details: string | null;
  kind: Kind | null;
  resource_id: string | null;
  /**
   * The source of the resource, which is the event's own unless that is a write. The column `source` of `work`
   * and `outcomes` holds it, so that a resource's events are found together.
   */
  resource_source?: string | null;
  /** The order that a payment or an invoice names. */
  order_id: string | null;
  /** Null only in what format 1 stored, which must be read again before it is projected. */
  mode: Mode | null;
  /** `Fact[]` as JSON. */
  facts: string | null;
  lookup_type: string | null;
  lookup_id: string | null;
}

/** The order that an event is about, or that its payment or invoice names. */
export function orderOf({
  kind,
  resource_id,
  order_id,
}: Partial<Pick<Reading, 'kind' | 'resource_id' | 'order_id'>>): string | null {
  return (kind === 'order' ? resource_id : order_id) ?? null;
}
