import { COMPARED_FIELDS, differences } from '../kinds/changes.js';
import { type Item, writeItems } from '../kinds/items.js';
import type { Resource } from '../kinds/resource.js';
import type { LoadedResource, Transition } from './loaded-resource.js';
import { combine, mayTell, type News, newsForOrder, ownNews, type Report } from './news.js';
import type { Cause, Step } from './step.js';

// A backfill changes resources without messages. If it reads a change just before that change's webhook
// comes, the webhook changes nothing, and endpoints would never hear of it. So a resource keeps the values
// that endpoints last heard of, and a webhook announces the difference. It announces only as much as it
// was sent to tell, so that a refund or a new note never has an order of last year shipped again.

/** One rise of a resource's revision, or the late announcement of one. */
export interface Change {
  /** For fields whose change is announced late, it has the values that endpoints last heard of. */
  before?: Resource;
  after: Resource;
  /** Whether it writes messages. */
  notify: boolean;
  /** Absent if it comes of a repair. */
  cause?: Cause;
  /**
   * A backfill or an import found this order paid, and nothing new has paid it. If it is paid or
   * fulfillable once more, as after a dispute that is won, that is no reason to ship it.
   */
  paidLongAgo?: boolean;
  /** The money that this order has received is for a subscription's later period. */
  byRenewal?: boolean;
}

/** A resource that was deleted, with its last state. */
export interface Removal {
  resource: Resource;
  cause?: Cause;
}

/** The values that endpoints last heard of. Metadata can be erased, so its old value is only `null`. */
type OldValues = Partial<Resource>;

/** A resource that format 1 stored has no mode, and does not change it by getting one. */
export function changesMode(before: Resource | undefined, after: Resource): boolean {
  return before?.mode != null && before.mode !== after.mode;
}

/** Turns the transitions of `steps` into changes, and keeps each resource's `unannounced` up to date. */
export function announce(steps: readonly Step[]): { changes: Change[]; removals: Removal[] } {
  const changes: Change[] = [];
  const removals: Removal[] = [];
  const announcer = new Announcer();
  const credited = new Map(steps.map((step) => [step.transition, step]));

  for (const step of steps) {
    for (const transition of step.transitions) {
      const { before, after } = transition;
      const own = credited.get(transition);
      const { cause } = own ?? step;
      const notify = step.notify || own?.notify === true;
      if (!after) {
        if (before && notify) removals.push({ resource: before, cause });
        continue;
      }

      const change: Change = { before, after, notify, cause };
      announcer.take(transition, change, own?.cause && own.notify ? own : undefined);
      const isLate =
        change.before !== before && differences(change.before, after, COMPARED_FIELDS[after.kind]);
      if (transition.changes || isLate) changes.push(change);
    }
  }
  announcer.finish();
  return { changes, removals };
}

/** Follows, through one batch, what endpoints have not heard of. */
class Announcer {
  private readonly kept = new Map<LoadedResource, OldValues>();
  /** By order id. A large order takes one new state for many steps, so these wait for its next one. */
  private readonly reports = new Map<string, Report[]>();

  /** Completes `change`. `webhook` is the step of the resource's own event, if that writes messages. */
  take(transition: Transition, change: Change, webhook?: Step): void {
    const { loaded, before } = transition;
    const { after, notify, cause } = change;
    if (changesMode(before, after)) this.kept.set(loaded, {});
    if (!notify) {
      if (cause) remember(this.keptBy(loaded), transition, after);
      return;
    }

    const isOrder = after.kind === 'order';
    const hasKept = this.kept.has(loaded) || Boolean(loaded.stored?.unannounced);
    const mayRenew = isOrder && after.amount === null && before?.paid_at != null;
    const reports = isOrder ? this.takeReports(after.id) : [];
    let wasLate = false;
    // Most changes are neither, and cost nothing more.
    if (hasKept || mayRenew) {
      const news = combine([
        webhook ? ownNews(webhook, before) : {},
        ...reports.map((report) => newsForOrder(report, before, after)),
      ]);
      const { late, paidLongAgo } = release(this.keptBy(loaded), transition, after, news);
      change.before = before && { ...before, ...late };
      change.paidLongAgo = paidLongAgo;
      change.byRenewal = news.renewal && !news.newMoney;
      wasLate = 'status' in late || 'amount_refunded' in late;
    }
    if (cause && after.order_id !== null) {
      this.reports.getOrInsert(after.order_id, []).push({ before, after, webhook, wasLate });
    }
  }

  finish(): void {
    for (const [{ resource }, values] of this.kept) {
      const json = JSON.stringify(values);
      if (resource) resource.unannounced = json === '{}' ? null : json;
    }
  }

  private keptBy(loaded: LoadedResource): OldValues {
    const stored = (): OldValues => JSON.parse(loaded.stored?.unannounced ?? '{}') as OldValues;
    return this.kept.getOrInsertComputed(loaded, stored);
  }

  private takeReports(orderId: string): Report[] {
    const reports = this.reports.get(orderId) ?? [];
    this.reports.delete(orderId);
    return reports;
  }
}

function remember(kept: Record<string, unknown>, transition: Transition, after: Resource): void {
  const changes = changesMode(transition.before, after)
    ? differences(undefined, after, COMPARED_FIELDS[after.kind])
    : transition.changes;
  for (const [name, [old, now]] of Object.entries(changes ?? {})) {
    // `release` takes a kept `fulfillable` that is not true for an order that has been fulfillable.
    if (name === 'mode' || (name === 'fulfillable' && !old && !now)) continue;
    if (!(name in kept)) kept[name] = name === 'items' && old ? writeItems(old as Item[]) : old;
  }
}

/**
 * Takes out of `kept` what this transition tells by itself, and what `news` may tell, which it gives as
 * `late`. That an order has become paid or fulfillable with no message stays until something pays it.
 */
function release(
  kept: OldValues,
  { before, changes = {} }: Transition,
  after: Resource,
  news: News,
): { late: OldValues; paidLongAgo: boolean } {
  const paidSilently = after.kind === 'order' && kept.paid_at === null;
  const silent = new Set<keyof OldValues>(paidSilently ? ['paid_at'] : []);
  if ('fulfillable' in kept && !kept.fulfillable) silent.add('fulfillable');
  // More money does not make a new order of one that could already have been shipped. Its price does,
  // if endpoints have heard of its payment and only the price was read first.
  const paidAnew =
    news.paid ||
    ((news.newMoney || news.placed) && !before?.fulfillable) ||
    (news.placed && !paidSilently);
  const paidLongAgo = silent.size > 0 && !paidAnew;

  const late: Record<string, unknown> = {};
  for (const name of Object.keys(kept) as (keyof OldValues)[]) {
    if (paidLongAgo && silent.has(name)) continue;
    const tells = silent.has(name) || mayTell(news, name, after);
    if (tells) late[name] = kept[name];
    if (tells || name in changes) delete kept[name];
  }
  // The payment's own webhook may still come, and must then find this untold.
  if (paidLongAgo && after.fulfillable) kept.fulfillable ??= false;
  return { late, paidLongAgo };
}
