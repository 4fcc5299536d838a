import { ErasedResources } from '../ingestion/erased-resources.js';
import type { Sql } from '../platform/database/sql.js';
import { instantAt } from '../platform/values/instant.js';
import { pageAcross } from '../providers/api-calls.js';
import type { Page } from '../providers/provider-api.js';
import type { AskableSource, LookupKey } from './lookup.js';
import { MAX_UNFINISHED, unfinishedResources } from './sql/unfinished-resources.js';
import { canLookUp, targetAt } from './targets.js';

const HOUR = 3_600_000;
/** How long after its last change an unfinished resource is looked up. Most expire after a day. */
const AGES = [1 / 6, 1 / 2, 2, 6, 25, 3 * 24, 8 * 24, 32 * 24].map((n) => Math.round(n * HOUR));
const LAST_SEQ = String(2n ** 63n - 1n);

/**
 * One page of the resources that reached one of those ages between two times. Nothing is kept for
 * each resource, so projecting one costs no more.
 */
export function unfinishedPage(
  sql: Sql,
  erasedResources: ErasedResources,
  source: AskableSource,
  { since, until, cursor }: { since: number; until: number; cursor?: string },
): Promise<Page<LookupKey>> {
  // An order can be paid with no notification at all, which only a list of events would show.
  const withOrders = canLookUp(source, 'order') && !source.provider.api.events;
  const owners = withOrders ? [source.name, ''] : [source.name];
  const lists = owners.flatMap((owner) => AGES.map((age) => ({ owner, age })));

  return pageAcross(lists, cursor, async ({ owner, age }, place) => {
    const [time = instantAt(since - age), seq = LAST_SEQ] = place?.split(' ') ?? [];
    const found = await sql.call(unfinishedResources, owner, time, seq, instantAt(until - age));
    const kept = await erasedResources.leaveOut(found, (key) => key, sql);
    const last = found[MAX_UNFINISHED - 1];
    return {
      bodies: kept.flatMap((key) => targetAt(source, key)),
      next: last && `${last.changed_at} ${last.seq}`,
    };
  });
}
