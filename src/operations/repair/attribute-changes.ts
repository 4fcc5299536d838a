import { type Changes, COMPARED_FIELDS, differences } from '../../domain/kinds/changes.js';
import { keyText, resourceKey } from '../../domain/kinds/resource.js';
import type { Change } from '../../domain/projection/announce.js';
import type { Outcome, StoredEvent } from '../../ingestion/event-rows.js';
import { projectedResourceOf } from './stored-event.js';

/**
 * Attributes each resource's change to one of the amended events, for its timeline. The events were
 * resolved together, so there is only one change per resource. It goes to the resource's
 * `last_event_id` if that event was amended, and otherwise to the amended event that arrived last.
 */
export function attributeChanges(
  amended: readonly StoredEvent[],
  made: readonly Change[],
): Outcome[] {
  const changeOf = new Map(made.map((change) => [keyText(change.after), change]));
  const eventOf = new Map<Change, StoredEvent>();
  for (const event of amended) {
    const key = projectedResourceOf(event);
    const change = key && changeOf.get(keyText(key));
    if (change && eventOf.get(change)?.event_id !== change.after.last_event_id) {
      eventOf.set(change, event);
    }
  }

  return [...eventOf].map(([change, { seq, status, changes: earlier }]) => {
    const order = changeOf.get(keyText(resourceKey('order', '', change.after.order_id ?? '')));
    return {
      seq,
      status: status === 'stale' ? 'stale' : 'applied',
      reason: status === 'stale' ? 'backfill' : null,
      changes: JSON.stringify({ ...(JSON.parse(earlier ?? '{}') as Changes), ...fieldsOf(change) }),
      order_changes: order && JSON.stringify(fieldsOf(order)),
    };
  });
}

function fieldsOf({ before, after }: Change): Changes {
  return differences(before, after, COMPARED_FIELDS[after.kind]) ?? {};
}
