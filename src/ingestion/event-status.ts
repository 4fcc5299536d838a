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

export type IgnoredReason = 'unknown_type' | 'mode_mismatch' | 'provider_test' | 'looked_up';
export type QuarantineReason =
  'unsupported_version' | 'domain_error' | 'unreadable' | 'status_mismatch';
export type EventReason =
  | IgnoredReason
  | QuarantineReason
  | 'awaiting_lookup'
  | 'not_found'
  | 'duplicate_operation'
  | 'backfill'
  | 'processing_error';

/** How an event reached the log. */
export const ORIGINS = ['webhook', 'lookup', 'api'] as const;
export type Origin = (typeof ORIGINS)[number];
