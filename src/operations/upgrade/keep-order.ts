import type { Fact, Fields } from '../../domain/kinds/fact.js';
import { orderOf, type Reading } from '../../providers/reading.js';
import type { Source } from '../../providers/source.js';

// An order's id depends on `ORDER_PREFIX` and `ORDER_ID_PATTERN`. If those have changed since an event
// came, only a replay may move it to another order.

type Named = Partial<Pick<Reading, 'kind' | 'resource_id' | 'order_id' | 'facts'>>;

/** Puts `id` in the place of the order that a reading names. */
export function keepOrder<Read extends Named>(reading: Read, id: string | null): Read {
  const named = orderOf(reading);
  if (id === null || named === null || named === id) return reading;
  if (reading.kind === 'order') return { ...reading, resource_id: id };

  const facts = JSON.parse(reading.facts ?? '[]') as Fact[];
  const stated = facts.flatMap(({ fields, previous }): Fields[] => [
    fields,
    previous?.fields ?? {},
  ]);
  for (const fields of stated) {
    if (fields.order_id === named) fields.order_id = id;
    if (fields.session_order_id === named) fields.session_order_id = id;
  }
  return { ...reading, order_id: id, facts: reading.facts && JSON.stringify(facts) };
}

/** For an event that named no order before: keeps `id` if the one that it names is another spelling of it. */
export function keepOrderOfResource<Read extends Named>(
  reading: Read,
  id: string,
  source: Source,
): Read {
  const bare = orderOf(reading)?.slice(source.orderPrefix.length);
  return bare && (id.includes(bare) || bare.includes(id)) ? keepOrder(reading, id) : reading;
}
