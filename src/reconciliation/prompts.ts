import { Injectable } from '@nestjs/common';
import type { Change } from '../domain/projection/resource-batch.js';
import { ResourceWriter } from '../domain/projection/resource-writer.js';
import { ErasedResources } from '../ingestion/erased-resources.js';
import type { WorkItem } from '../ingestion/event-rows.js';
import { Sources } from '../ingestion/sources/sources.js';
import { Clock } from '../platform/scheduling/clock.js';
import type { Source } from '../providers/source.js';
import { LookupRunner } from './lookup-runner.js';
import { type Ask, PRIORITY } from './lookup.js';
import { queueLookups } from './sql/queue-lookups.js';
import { targetAt } from './targets.js';

/** An answer is timed in whole seconds, so it can settle a tie only from a later second. */
const AFTER_THE_TIE = 1500;

/** A tie between an order's own events is the shop's, which no provider can settle. */
const isTie = ({ after }: Change): boolean => after.ambiguous && after.kind !== 'order';

function asksOf(
  events: readonly WorkItem[],
  ties: readonly Change[],
  sources: ReadonlyMap<string, Source>,
): Ask[] {
  const asks: Ask[] = [];
  const urgency = (notify: boolean): Pick<Ask, 'notify' | 'priority'> => ({
    notify,
    priority: notify ? PRIORITY.urgent : PRIORITY.bulk,
  });
  // Also at a source that has no key yet: the event is then looked up once it has one.
  for (const { status, source, lookup_type: type, lookup_id: id, notify } of events) {
    if (status !== 'pending' || !type || !id) continue;
    asks.push({ source, type, id, awaited: true, ...urgency(notify) });
  }
  for (const { after, notify } of ties) {
    for (const key of targetAt(sources.get(after.source), after)) {
      asks.push({ ...key, delay: AFTER_THE_TIE, ...urgency(notify) });
    }
  }
  return asks;
}

/** Queues the lookups that a projection calls for in its own transaction, so that none is lost. */
@Injectable()
export class Prompts {
  constructor(
    projections: ResourceWriter,
    runner: LookupRunner,
    erasedResources: ErasedResources,
    sources: Sources,
    clock: Clock,
  ) {
    projections.listen(async (sql, { events, changes }) => {
      let ties = changes.filter(isTie);
      // An erasure, a replay or a rebuild has no new event, and must not fetch what was erased.
      if (events.length === 0)
        ties = await erasedResources.leaveOut(ties, ({ after }) => after, sql);
      const asks = asksOf(events, ties, sources);
      if (asks.length === 0) return undefined;
      await queueLookups(sql, asks, clock.now());
      return () => runner.wake();
    });
  }
}
