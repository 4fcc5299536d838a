import { Injectable } from '@nestjs/common';
import type { ResourceFilter } from '../domain/kinds/filters.js';
import type { Kind } from '../domain/kinds/kinds.js';
import type { ResourceKey } from '../domain/kinds/resource.js';
import { ResourceRepository } from '../domain/queries/resource.repository.js';
import { Sources } from '../ingestion/sources/sources.js';
import { Database } from '../platform/database/database.js';
import { Clock } from '../platform/scheduling/clock.js';
import { Refusal } from '../platform/values/refusal.js';
import { excerpt, isTooLongForId, MAX_ID_LENGTH } from '../platform/values/text.js';
import { settingOf, type Source } from '../providers/source.js';
import type { Reconciled } from './api/lookup.dto.js';
import { LookupRunner } from './lookup-runner.js';
import { PRIORITY } from './lookup.js';
import { queueLookups } from './sql/queue-lookups.js';
import { canLookUp, targetsOf } from './targets.js';

const PAGE = 200;

/** Queues lookups on request. */
@Injectable()
export class Reconciler {
  constructor(
    private readonly sources: Sources,
    private readonly database: Database,
    private readonly resources: ResourceRepository,
    private readonly runner: LookupRunner,
    private readonly clock: Clock,
  ) {}

  /** The resource need not be known yet: all its notifications may have been lost. */
  async one({ kind, source, id }: ResourceKey): Promise<Reconciled> {
    const own = kind === 'order' ? undefined : this.sources.named(source);
    if (isTooLongForId(id)) {
      throw new Refusal('invalid_parameter', `id is longer than ${MAX_ID_LENGTH} characters`);
    }
    const queued = await this.queue([{ kind, source: own?.name ?? '', id }], PRIORITY.urgent);
    if (queued > 0) return { matched: 1, queued };
    throw cannotLookUp(kind, own, `the ${kind} ${excerpt(id)}`);
  }

  async matching(kind: Kind, filter: ResourceFilter): Promise<Reconciled> {
    const { sources } = this;
    const only = filter.source === undefined ? undefined : sources.named(filter.source);
    const asked = only ? [only] : [...sources.values()];
    // An order is also looked up by way of its payments and invoices.
    const kinds: Kind[] = kind === 'order' ? [kind, 'payment', 'invoice'] : [kind];
    if (!asked.some((source) => kinds.some((each) => canLookUp(source, each)))) {
      throw cannotLookUp(kind, only, `${kind}s`);
    }

    const totals = { matched: 0, queued: 0 };
    let cursor: string | undefined;
    do {
      const page = await this.resources.list(kind, filter, { limit: PAGE, cursor });
      totals.matched += page.data.length;
      totals.queued += await this.queue(page.data, PRIORITY.bulk);
      cursor = page.next_cursor ?? undefined;
    } while (cursor);
    return totals;
  }

  /** A gateway may know an order only by ids such as `1001-2`, so its members are asked for too. */
  private async queue(keys: readonly ResourceKey[], priority: number): Promise<number> {
    const orders = keys.filter(({ kind }) => kind === 'order').map(({ id }) => id);
    const queued = await this.database.transaction(async (sql) => {
      const members = await this.resources.membersOf(sql, orders);
      const asks = [...keys, ...members]
        .flatMap((key) => targetsOf(this.sources, key))
        .map((target) => ({ ...target, priority, notify: true }));
      await queueLookups(sql, asks, this.clock.now());
      return asks.length;
    });
    this.runner.wake();
    return queued;
  }
}

function cannotLookUp(kind: Kind, source: Source | undefined, what: string): Refusal {
  if (!source) {
    const needs = kind === 'order' ? 'an API_KEY, and an ORDER_PREFIX that fits' : 'an API_KEY';
    return new Refusal('conflict', `no source can look up ${what}; that needs ${needs}`);
  }
  return new Refusal(
    'conflict',
    source.provider.api?.kinds.includes(kind)
      ? `set ${settingOf(source.name, 'API_KEY')} to look up ${what}`
      : `a source of TYPE ${source.type} cannot look up ${kind}s`,
  );
}
