import type { Outcome, WorkItem } from '../../ingestion/event-rows.js';
import type { Sql } from '../../platform/database/sql.js';
import type { Instant } from '../../platform/values/instant.js';
import { UNCOMPARED_FIELDS } from '../kinds/changes.js';
import type { EventFacts, Fact } from '../kinds/fact.js';
import { type Resource, type ResourceKey, resourceKey } from '../kinds/resource.js';
import type { Step } from '../resolve/loaded-resource.js';
import { type Difference, LockedResources } from './locked-resources.js';

/** One rise of a resource's revision. */
export interface Change {
  before?: Resource;
  after: Resource;
  /** It writes messages. */
  notify: boolean;
}

interface Turn {
  key: ResourceKey;
  event: EventFacts;
  notify: boolean;
  step?: Step;
  orderStep?: Step;
}

/** One transaction's work on resources. Call `apply` or `restate` once, then `save`. */
export class ResourceBatch {
  /** The events that `apply` was given. */
  readonly events: WorkItem[] = [];
  readonly changes: Change[] = [];
  /** The last state of each resource that nothing tells of any longer, where that writes a message. */
  readonly removals: Resource[] = [];
  private readonly ledgers: LockedResources;

  constructor(
    sql: Sql,
    private readonly now: Instant,
  ) {
    this.ledgers = new LockedResources(sql);
  }

  /** Takes events one by one, so that a batch makes the same changes as its events would alone. */
  async apply(batch: readonly WorkItem[]): Promise<Outcome[]> {
    this.events.push(...batch);
    const turns = new Map<WorkItem, Turn>();
    for (const work of batch) {
      const { seq, source, event_id, kind, resource_id, facts, notify } = work;
      if (work.status || !kind || resource_id === null || !facts) continue;
      const event = { seq, source, event_id, facts: JSON.parse(facts) as Fact[] };
      turns.set(work, { key: resourceKey(kind, source, resource_id), event, notify });
    }
    const all = [...turns.values()];

    const others = all.filter(({ key }) => key.kind !== 'order');
    await this.ledgers.open(
      others.map(({ key }) => key),
      'basis',
    );
    for (const turn of others) turn.step = this.settle(turn.key, turn.notify, turn.event);

    await this.ledgers.open(
      all.flatMap(({ key, step }) => (step ? ordersOf(step) : key)),
      'basis',
    );
    for (const turn of all) {
      if (!turn.step) {
        turn.step = this.settle(turn.key, turn.notify, turn.event);
        continue;
      }
      for (const order of ordersOf(turn.step)) {
        this.ledgers.of(order).track(turn.key, turn.step.after);
        turn.orderStep = this.settle(order, turn.notify);
      }
    }

    return batch.map((work) => {
      const { seq, status, reason, details } = work;
      const turn = turns.get(work);
      return turn?.step
        ? outcomeOf(turn, turn.step)
        : { seq, status: status ?? 'ignored', reason, details };
    });
  }

  /** Resolves resources, and the orders they name, from all their facts. Gives the rows that differ. */
  async restate(keys: readonly ResourceKey[], notify: boolean): Promise<Difference[]> {
    const others = keys.filter(({ kind }) => kind !== 'order');
    await this.ledgers.open(others, 'all');
    const steps = others.map((key) => ({ key, step: this.settle(key, notify) }));

    const orders = [
      ...keys.filter(({ kind }) => kind === 'order'),
      ...steps.flatMap(({ step }) => ordersOf(step)),
    ];
    await this.ledgers.open(orders, 'all');
    for (const { key, step } of steps) {
      for (const order of ordersOf(step)) this.ledgers.of(order).track(key, step.after);
    }
    for (const order of orders) this.settle(order, notify);
    return this.ledgers.differences();
  }

  save(): Promise<void> {
    return this.ledgers.save();
  }

  private settle(key: ResourceKey, notify: boolean, event?: EventFacts): Step {
    const step = this.ledgers.of(key).settle(this.now, event);
    const { before, after, changes } = step;
    if (changes && after) this.changes.push({ before, after, notify });
    if (before && !after && notify) this.removals.push(before);
    return step;
  }
}

/** The orders that a step on a payment or invoice bears on: the one it left, then the one it names. */
function ordersOf({ before, after, changes }: Step): ResourceKey[] {
  const untouched = !changes && UNCOMPARED_FIELDS.every((name) => before?.[name] === after?.[name]);
  if (untouched || !(before?.order_id ?? after?.order_id)) return [];
  const ids = new Set([before?.order_id, after?.order_id]);
  return [...ids].flatMap((id) => (id ? resourceKey('order', '', id) : []));
}

function outcomeOf({ event, orderStep }: Turn, { changes, newest }: Step): Outcome {
  const older = !newest.includes(event);
  const onlyDoubt = changes?.ambiguous !== undefined && Object.keys(changes).length === 1;
  const stale = older && !onlyDoubt;
  return {
    seq: event.seq,
    status: stale ? 'stale' : changes ? 'applied' : 'unchanged',
    reason: stale && changes ? 'backfill' : undefined,
    changes: changes && JSON.stringify(changes),
    order_changes: orderStep?.changes && JSON.stringify(orderStep.changes),
  };
}
