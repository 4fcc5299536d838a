import type { Mode } from '../../domain/kinds/mode.js';
import type { StoredEvent } from '../../ingestion/event-rows.js';
import { prefixModesOf, statedMode, unstatedMode } from '../../providers/event-mode.js';
import { Payload } from '../../providers/payload.js';
import { orderOf } from '../../providers/reading.js';
import type { Source } from '../../providers/source.js';

const TEST_PREFIX = /^(test|sandbox)[^a-z0-9]/i;

/**
 * The mode of an event that format 1 stored without one. It is the one that its body states, else `test` if
 * its order shows that it came through a sandbox, else the one that it would get today. `todaysOrder` is the order that
 * today's settings give it, if it can still be read.
 */
export function pastMode(
  event: StoredEvent,
  sources: ReadonlyMap<string, Source>,
  todaysOrder: string | null = null,
): Mode {
  const source = sources.get(event.source);
  const order = orderOf(event) ?? '';
  const renamed = todaysOrder === null ? !source : !TEST_PREFIX.test(todaysOrder);
  const inSandbox = (renamed && TEST_PREFIX.test(order)) || hasTestPrefix(order, sources);
  const unstated = inSandbox ? 'test' : source && unstatedMode(source, orderOf(event));
  const { body, headers, origin } = event;
  const stated =
    source && body ? statedMode(source, new Payload(body, headers, origin)) : undefined;
  return stated ?? unstated ?? 'live';
}

/** Whether the longest prefix that fits an order is one that only test sources have. */
function hasTestPrefix(order: string, sources: ReadonlyMap<string, Source>): boolean {
  const longest = prefixModesOf([...sources.values()])?.find(({ prefix }) =>
    order.startsWith(prefix),
  );
  return Boolean(longest?.prefix) && longest?.mode === 'test';
}
