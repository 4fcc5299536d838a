import type { ListedMessage } from '../../delivery/message-remover.js';
import { type ErasureScope, REACH } from '../../ingestion/erasure/erasure-scope.js';

/** Whether a message goes with an erasure. A dry run gives the `seq`s of the events that it would erase. */
export function coversMessage(
  scope: ErasureScope,
  message: ListedMessage,
  events: ReadonlySet<string | null> = new Set(),
): boolean {
  if (message.event_erased || events.has(message.event_seq) || scope.owns(message)) return true;
  const { kind, source, resource_id: id, customer_id, order_id } = message;
  if (kind && source !== null && id !== null) {
    return scope.reachOf({ kind, source, id }) !== undefined;
  }
  // It is an application's own, and may be about another customer who paid the same order.
  return customer_id === null && scope.reachOfOrder(order_id) === REACH.allEvents;
}
