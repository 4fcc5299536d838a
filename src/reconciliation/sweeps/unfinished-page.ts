import { ErasedResources } from '../../ingestion/erasure/erased-resources.js';
import type { Sql } from '../../platform/database/sql.js';
import { instantAt } from '../../platform/values/instant.js';
import { pageAcross } from '../../providers/api-calls.js';
import type { Page } from '../../providers/provider-api.js';
import { canLookUp, lookupKeysAt } from '../lookup-keys.js';
import type { LookupSource, LookupKey } from '../lookup.js';
import { MAX_UNFINISHED, unfinishedResources } from '../sql/unfinished-resources.js';

/**
 * The times after its last change at which an unfinished resource is looked up. Most payments
 * expire after a day, hence the lookup at 25 hours.
 */
const AGES_MS = [
  { minutes: 10 },
  { minutes: 30 },
  { hours: 2 },
  { hours: 6 },
  { hours: 25 },
  { days: 3 },
  { days: 8 },
  { days: 32 },
].map((age) => Temporal.Duration.from(age).total('milliseconds'));
const MAX_SEQ = String(2n ** 63n - 1n);

/** The times between which one pass looks, in Unix milliseconds, and its place in the pass. */
export interface UnfinishedRange {
  since: number;
  until: number;
  cursor?: string;
}

/**
 * Returns one page of the unfinished resources that reached one of these ages within the range. No
 * timer is stored per resource, so this adds no cost to projecting one.
 */
export function unfinishedPage(
  sql: Sql,
  erasedResources: ErasedResources,
  source: LookupSource,
  { since, until, cursor }: UnfinishedRange,
): Promise<Page<LookupKey>> {
  // An order can be paid without any webhook arriving. If the provider has a list of events, the
  // `events` sweep finds that. Otherwise the order itself must be looked up.
  const withOrders = canLookUp(source, 'order') && !source.provider.api.events;
  // Orders are stored with '' as their source.
  const owners = withOrders ? [source.name, ''] : [source.name];
  const lists = owners.flatMap((owner) => AGES_MS.map((age) => ({ owner, age })));

  return pageAcross(lists, cursor, async ({ owner, age }, position) => {
    const [time = instantAt(since - age), seq = MAX_SEQ] = position?.split(' ') ?? [];
    const found = await sql.call(unfinishedResources, owner, time, seq, instantAt(until - age));
    const kept = await erasedResources.leaveOut(found, (key) => key, sql);
    const last = found[MAX_UNFINISHED - 1];
    return {
      bodies: kept.flatMap((key) => lookupKeysAt(source, key)),
      next: last && `${last.changed_at} ${last.seq}`,
    };
  });
}
