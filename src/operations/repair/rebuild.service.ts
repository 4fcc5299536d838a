import { Injectable } from '@nestjs/common';
import type { ResourceKey } from '../../domain/kinds/resource.js';
import type { Difference } from '../../domain/projection/locked-resources.js';
import { ResourceWriter } from '../../domain/projection/resource-writer.js';
import { OutcomeRepository } from '../../ingestion/outcome.repository.js';
import { Sources } from '../../ingestion/sources/sources.js';
import { Database } from '../../platform/database/database.js';
import { readCursor, writeCursor } from '../../platform/http/cursor.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { chunksOf } from '../../platform/values/chunks.js';
import type { RebuildRequest, RebuildStep, RowDifference } from './rebuild.dto.js';
import { restoredOutcome } from './restored-outcome.js';
import { membersOfOrders } from './sql/members-of-orders.js';
import { nextResources } from './sql/next-resources.js';
import { unreadEvents } from './sql/unread-events.js';

const MAX_SUSPECTS = 250;
/** Each resource takes a slot in the server's table of locks. */
const MAX_LOCKED = 1500;
const NOTHING = { resources: 0, events: 0, unread_events: 0, differences: [] };

/**
 * Resolves every resource again from the facts in the log. The caller holds the cursor, and each
 * step leaves the state whole, so a rebuild can stop anywhere. It walks the log, then the ids.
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
    const [{ seqs = [], last_seq = null } = {}] = await this.database.call(unreadEvents, seq);
    if (seqs.length > 0 && !check) {
      await this.database.transaction(async (sql) => {
        const events = await this.outcomes.lock(sql, seqs, { withBodies: true });
        const restored = events.map((event) => restoredOutcome(event, this.sources));
        await this.outcomes.restore(sql, restored, this.clock.iso());
      });
    }
    const next_cursor = last_seq ? writeCursor('log', last_seq) : writeCursor('id', '');
    return { ...NOTHING, unread_events: seqs.length, next_cursor };
  }

  private async resourcesFrom(id: string, request: RebuildRequest): Promise<RebuildStep> {
    const [found] = await this.database.call(nextResources, id);
    if (!found) return { ...NOTHING, next_cursor: null };

    const differences: Difference[] = [];
    for (const suspects of chunksOf(await this.writer.compare(found.keys), MAX_SUSPECTS)) {
      for (const keys of chunksOf(await this.withRelatives(suspects), MAX_LOCKED)) {
        differences.push(
          ...(await (request.check ? this.writer.compare(keys) : this.repair(keys, request))),
        );
      }
    }
    return {
      ...NOTHING,
      resources: found.keys.length,
      events: found.events,
      differences: differences.map(present),
      // The lowest text above this id.
      next_cursor: found.last_id === null ? null : writeCursor('id', `${found.last_id}\x01`),
    };
  }

  /** An order is restated with all its members, or one that is still wrong would make it wrong too. */
  private async withRelatives(suspects: Difference[]): Promise<ResourceKey[]> {
    const orders = suspects.flatMap(({ key, stored, resolved }) =>
      key.kind === 'order' ? key.id : [stored?.order_id ?? [], resolved?.order_id ?? []].flat(),
    );
    const members =
      orders[0] === undefined ? [] : await this.database.call(membersOfOrders, orders);
    return [...members, ...suspects.map(({ key }) => key)];
  }

  private repair(keys: ResourceKey[], { notify = false }: RebuildRequest): Promise<Difference[]> {
    return this.writer.transaction((_, batch) => batch.restate(keys, notify));
  }
}

function present({ key, stored, resolved, changes }: Difference): RowDifference {
  const problem = !stored ? 'missing' : resolved ? 'altered' : 'extra';
  return { kind: key.kind, source: key.source || null, id: key.id, problem, changes };
}
