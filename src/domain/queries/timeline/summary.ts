import type { EventStatus } from '../../../ingestion/event-status.js';
import { describeChanges } from '../../kinds/changes.js';
import type { TimelineEvent } from './timeline.dto.js';

const BY_STATUS: Record<EventStatus, string> = {
  pending: 'Waits to be projected',
  applied: 'Applied',
  unchanged: 'Says nothing new',
  stale: 'Older than the state, so it overwrote nothing',
  ignored: 'Ignored',
  quarantined: 'Quarantined until a replay',
  failed: 'Failed, and waits for a replay',
};

const BY_REASON: Record<string, string> = {
  awaiting_lookup: 'Waits for the provider to confirm it',
  looked_up: "Prompted a lookup, and the provider's answer counts in its place",
  voided: 'Voided, so state is as if it never came',
  duplicate_operation: 'Repeats an operation that came before under another event id',
  backfill: 'Older than the state, but filled in what no newer event states',
};

export function summaryOf(event: Omit<TimelineEvent, 'summary'>): string {
  const { status, reason, details, changes, order_changes } = event;
  const outcome = BY_REASON[reason ?? ''] ?? BY_STATUS[status];
  const explanation = details ?? (changes && describeChanges(changes));
  const own = explanation ? `${outcome}: ${explanation}` : outcome;
  return order_changes ? `${own}. On the order: ${describeChanges(order_changes)}` : own;
}
