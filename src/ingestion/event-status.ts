import type { ReadingReason } from '../providers/reading.js';

export const EVENT_STATUSES = [
  'pending',
  'applied',
  'unchanged',
  'stale',
  'ignored',
  'quarantined',
  'failed',
] as const;
export type EventStatus = (typeof EVENT_STATUSES)[number];

/** The statuses of the events whose facts count. A `failed` event has facts too, but only for a retry. */
const PROJECTED: readonly EventStatus[] = ['applied', 'unchanged', 'stale'];

export function isProjected(status: EventStatus | null): boolean {
  return status !== null && PROJECTED.includes(status);
}

/** The same statuses as an SQL list, for `status IN …`. */
export const PROJECTED_STATUSES = `('${PROJECTED.join("', '")}')`;

export type EventReason =
  ReadingReason | 'not_found' | 'duplicate_operation' | 'backfill' | 'processing_error';
