import { type Changes, COMPARED_FIELDS, differences } from '../../domain/kinds/changes.js';
import { keyText, resourceKey } from '../../domain/kinds/resource.js';
import type { Change } from '../../domain/projection/resource-batch.js';
import type { Outcome, StoredEvent } from '../../ingestion/event-rows.js';
import { countsFor } from './reread.js';

/**
 * Puts what amended events changed into the timeline. They were resolved together, so a resource's
 * change goes to its highest event if that is among them, and else to the last that came.
 */
export function creditChanges(amended: readonly StoredEvent[], made: readonly Change[]): Outcome[] {
  const changeOf = new Map(made.map((change) => [keyText(change.after), change]));
  const credited = new Map<Change, StoredEvent>();
  for (const event of amended) {
    const key = countsFor(event);
    const change = key && changeOf.get(keyText(key));
    if (change && credited.get(change)?.event_id !== change.after.last_event_id) {
      credited.set(change, event);
    }
  }

  return [...credited].map(([change, { seq, status, changes: earlier }]) => {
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
