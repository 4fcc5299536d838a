import type { Outcome, WorkItem } from '../../ingestion/event-rows.js';
import type { Sql } from '../../platform/database/sql.js';
import type { Instant } from '../../platform/values/instant.js';
import { UNCOMPARED_FIELDS } from '../kinds/changes.js';
import type { EventFacts, Fact } from '../kinds/fact.js';
import { type Resource, type ResourceKey, resourceKey } from '../kinds/resource.js';
import type { Transition } from '../resolve/loaded-resource.js';
import { type Difference, LockedResources } from './locked-resources.js';

/** One rise of a resource's revision. */
export interface Change {
  before?: Resource;
  after: Resource;
  /** Whether it writes messages. */
  notify: boolean;
}

interface EventInBatch {
  key: ResourceKey;
  event: EventFacts;
  notify: boolean;
  transition?: Transition;
  orderTransition?: Transition;
}

/** One transaction's work on resources. Call `apply` or `recompute` once, then `save`. */
export class ResourceBatch {
  /** The events that `apply` was given. */
  readonly events: WorkItem[] = [];
  readonly changes: Change[] = [];
  /** The last state of each resource that was deleted, if its deletion writes a message. */
  readonly removals: Resource[] = [];
  private readonly resources: LockedResources;

  constructor(
    sql: Sql,
    private readonly now: Instant,
  ) {
    this.resources = new LockedResources(sql);
  }

  /** Takes events one by one, so that a batch makes the same changes as its events would alone. */
  async apply(batch: readonly WorkItem[]): Promise<Outcome[]> {
    this.events.push(...batch);
    const inBatch = new Map<WorkItem, EventInBatch>();
    for (const work of batch) {
      const { seq, source, event_id, kind, resource_id, facts, notify } = work;
      if (work.status || !kind || resource_id === null || !facts) continue;
      const event = { seq, source, event_id, facts: JSON.parse(facts) as Fact[] };
      inBatch.set(work, { key: resourceKey(kind, source, resource_id), event, notify });
    }
    const all = [...inBatch.values()];

    const others = all.filter(({ key }) => key.kind !== 'order');
    await this.resources.open(
      others.map(({ key }) => key),
      'basis',
    );
    for (const item of others)
      item.transition = this.resolveAgain(item.key, item.notify, item.event);

    await this.resources.open(
      all.flatMap(({ key, transition }) => (transition ? ordersOf(transition) : key)),
      'basis',
    );
    for (const item of all) {
      if (!item.transition) {
        item.transition = this.resolveAgain(item.key, item.notify, item.event);
        continue;
      }
      for (const order of ordersOf(item.transition)) {
        this.resources.of(order).setMember(item.key, item.transition.after);
        item.orderTransition = this.resolveAgain(order, item.notify);
      }
    }

    return batch.map((work) => {
      const { seq, status, reason, details } = work;
      const item = inBatch.get(work);
      return item?.transition
        ? outcomeOf(item, item.transition)
        : { seq, status: status ?? 'ignored', reason, details };
    });
  }

  /** Resolves resources, and the orders they name, from all their facts. Gives the rows that differ. */
  async recompute(keys: readonly ResourceKey[], notify: boolean): Promise<Difference[]> {
    const others = keys.filter(({ kind }) => kind !== 'order');
    await this.resources.open(others, 'all');
    const transitions = others.map((key) => ({ key, transition: this.resolveAgain(key, notify) }));

    const orders = [
      ...keys.filter(({ kind }) => kind === 'order'),
      ...transitions.flatMap(({ transition }) => ordersOf(transition)),
    ];
    await this.resources.open(orders, 'all');
    for (const { key, transition } of transitions) {
      for (const order of ordersOf(transition))
        this.resources.of(order).setMember(key, transition.after);
    }
    for (const order of orders) this.resolveAgain(order, notify);
    return this.resources.differences();
  }

  save(): Promise<void> {
    return this.resources.save();
  }

  private resolveAgain(key: ResourceKey, notify: boolean, event?: EventFacts): Transition {
    const transition = this.resources.of(key).resolveAgain(this.now, event);
    const { before, after, changes } = transition;
    if (changes && after) this.changes.push({ before, after, notify });
    if (before && !after && notify) this.removals.push(before);
    return transition;
  }
}

/** The orders that a change to a payment or invoice affects: the one it left, then the one it names. */
function ordersOf({ before, after, changes }: Transition): ResourceKey[] {
  const untouched = !changes && UNCOMPARED_FIELDS.every((name) => before?.[name] === after?.[name]);
  if (untouched || !(before?.order_id ?? after?.order_id)) return [];
  const ids = new Set([before?.order_id, after?.order_id]);
  return [...ids].flatMap((id) => (id ? resourceKey('order', '', id) : []));
}

function outcomeOf(
  { event, orderTransition }: EventInBatch,
  { changes, newest }: Transition,
): Outcome {
  const older = !newest.includes(event);
  const onlyAmbiguity = changes?.ambiguous !== undefined && Object.keys(changes).length === 1;
  const stale = older && !onlyAmbiguity;
  return {
    seq: event.seq,
    status: stale ? 'stale' : changes ? 'applied' : 'unchanged',
    reason: stale && changes ? 'backfill' : undefined,
    changes: changes && JSON.stringify(changes),
    order_changes: orderTransition?.changes && JSON.stringify(orderTransition.changes),
  };
}
