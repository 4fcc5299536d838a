import { Injectable } from '@nestjs/common';
import { type ResourceKey, resourceKey } from '../../domain/kinds/resource.js';
import type { Difference } from '../../domain/projection/locked-resources.js';
import { ResourceWriter } from '../../domain/projection/resource-writer.js';
import { OutcomeRepository } from '../../ingestion/outcome.repository.js';
import { Sources } from '../../ingestion/sources/sources.js';
import { voidsOf } from '../../ingestion/voids.js';
import { Database } from '../../platform/database/database.js';
import { readCursor, writeCursor } from '../../platform/http/cursor.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { chunksOf } from '../../platform/values/chunks.js';
import type { RebuildRequest, RebuildStep, RowDifference } from './rebuild.dto.js';
import { restoredOutcome } from './restored-outcome.js';
import { eventsWithoutState } from './sql/events-without-state.js';
import { membersOfOrders } from './sql/members-of-orders.js';
import { nextResources } from './sql/next-resources.js';

const MAX_MISMATCHES = 250;
/** The most resources in one transaction. Each takes up to four slots in PostgreSQL's shared lock table. */
const MAX_LOCKED = 500;
const EMPTY_STEP = { resources: 0, events: 0, unread_events: 0, differences: [] };

/**
 * Resolves every resource again from the facts in the log. It first scans the log for deleted
 * outcomes, and then compares the resources in order of id. The caller keeps the cursor and each
 * step leaves the data consistent, so a rebuild can stop at any point.
 */
@Injectable()
export class RebuildService {
  constructor(
    private readonly database: Database,
    private readonly writer: ResourceWriter,
    private readonly outcomes: OutcomeRepository,
    private readonly sources: Sources,
    private readonly clock: Clock,
  ) {}

  step(request: RebuildRequest): Promise<RebuildStep> {
    const { cursor = writeCursor('log', '0') } = request;
    const [seq, id = ''] = readCursor(cursor, /^(?:log (\d{1,18})|id ([^\0]*))$/);
    return seq === undefined ? this.resourcesFrom(id, request) : this.logAfter(seq, request);
  }

  private async logAfter(seq: string, { check }: RebuildRequest): Promise<RebuildStep> {
    const [{ seqs = [], last_seq = null } = {}] = await this.database.call(eventsWithoutState, seq);
    if (seqs.length > 0 && !check) {
      await this.database.transaction(async (sql) => {
        const events = await this.outcomes.lock(sql, seqs, { withBodies: true });
        const last = new Map((await voidsOf(sql, seqs)).map(({ target, type }) => [target, type]));
        const restored = events.map((event) =>
          restoredOutcome(event, this.sources, last.get(event.seq) === 'event.voided'),
        );
        await this.outcomes.restore(sql, restored, this.clock.iso());
      });
    }
    const next_cursor = last_seq ? writeCursor('log', last_seq) : writeCursor('id', '');
    return { ...EMPTY_STEP, unread_events: seqs.length, next_cursor };
  }

  private async resourcesFrom(id: string, request: RebuildRequest): Promise<RebuildStep> {
    const [found] = await this.database.call(nextResources, id);
    if (!found) return { ...EMPTY_STEP, next_cursor: null };

    const differences: Difference[] = [];
    for (const mismatches of chunksOf(await this.writer.compare(found.keys), MAX_MISMATCHES)) {
      for (const keys of chunksOf(await this.withOrderMembers(mismatches), MAX_LOCKED)) {
        differences.push(
          ...(await (request.check
            ? this.writer.compare(keys)
            : this.writer.recompute(keys, request.notify ?? false))),
        );
      }
    }
    return {
      ...EMPTY_STEP,
      resources: found.keys.length,
      events: found.events,
      differences: differences.map(toRowDifference),
      // Text cannot contain NUL, so appending U+0001 gives the next possible id.
      next_cursor: found.last_id === null ? null : writeCursor('id', `${found.last_id}\x01`),
    };
  }

  /**
   * Adds the orders involved, after all their payments and invoices. An order is computed from those, so
   * one that was still wrong would make the repaired order wrong again.
   */
  private async withOrderMembers(mismatches: Difference[]): Promise<ResourceKey[]> {
    const orders = mismatches.flatMap(({ key, stored, resolved }) =>
      key.kind === 'order' ? key.id : [stored?.order_id ?? [], resolved?.order_id ?? []].flat(),
    );
    const members =
      orders[0] === undefined ? [] : await this.database.call(membersOfOrders, orders);
    const orderKeys = orders.map((id) => resourceKey('order', '', id));
    return [...members, ...mismatches.map(({ key }) => key), ...orderKeys];
  }
}

function toRowDifference({ key, stored, resolved, changes }: Difference): RowDifference {
  const problem = !resolved ? 'extra' : stored ? 'altered' : 'missing';
  return { kind: key.kind, source: key.source || null, id: key.id, problem, changes };
}
