import { COMPARED_FIELDS, differences } from '../kinds/changes.js';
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
  /** The money that this order with no amount has received is for a subscription's later period. */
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
  const kept = new Map<LoadedResource, OldValues>();
  const keptBy = (loaded: LoadedResource): OldValues =>
    kept.getOrInsertComputed(
      loaded,
      () => JSON.parse(loaded.stored?.unannounced ?? '{}') as OldValues,
    );
  const credited = Map.groupBy(steps, (step) => step.transition);
  // By order id. A large order takes one new state for many steps, so these wait for its next one.
  const reports = new Map<string, Report[]>();

  for (const step of steps) {
    for (const transition of step.transitions) {
      const { loaded, before, after } = transition;
      const own = credited.get(transition)?.at(-1);
      const { cause } = own ?? step;
      const notify = step.notify || own?.notify === true;
      if (!after) {
        if (before && notify) removals.push({ resource: before, cause });
        continue;
      }

      const change: Change = { before, after, notify, cause };
      if (changesMode(before, after)) kept.set(loaded, {});
      if (!notify) {
        if (cause) remember(keptBy(loaded), transition, after);
        if (transition.changes) changes.push(change);
        continue;
      }

      const isOrder = after.kind === 'order';
      const ofMembers = isOrder ? (reports.get(after.id) ?? []) : [];
      if (isOrder) reports.delete(after.id);
      const fromMembers = (): News[] => ofMembers.map((one) => newsForOrder(one, before, after));
      const webhook = own?.cause && own.notify ? own : undefined;
      let late: OldValues = {};
      if (kept.has(loaded) || loaded.stored?.unannounced) {
        const news = combine([...(webhook ? [ownNews(webhook, before)] : []), ...fromMembers()]);
        ({ late, paidLongAgo: change.paidLongAgo } = release(
          keptBy(loaded),
          transition,
          after,
          news,
        ));
        change.before = before && { ...before, ...late };
      }
      if (isOrder && before?.paid_at && after.amount === null) {
        const news = combine(fromMembers());
        change.byRenewal = news.renewal && !news.newMoney;
      }
      if (!isOrder && cause && after.order_id !== null) {
        const wasLate = 'status' in late || 'amount_refunded' in late;
        reports.getOrInsert(after.order_id, []).push({ before, after, webhook, wasLate });
      }

      const differs = (): unknown => differences(change.before, after, COMPARED_FIELDS[after.kind]);
      if (transition.changes || (change.before !== before && differs())) changes.push(change);
    }
  }

  for (const [{ resource }, values] of kept) {
    const json = JSON.stringify(values);
    if (resource) resource.unannounced = json === '{}' ? null : json;
  }
  return { changes, removals };
}

function remember(kept: Record<string, unknown>, transition: Transition, after: Resource): void {
  const changes = changesMode(transition.before, after)
    ? differences(undefined, after, COMPARED_FIELDS[after.kind])
    : transition.changes;
  for (const [name, [old]] of Object.entries(changes ?? {})) {
    if (name !== 'mode' && !(name in kept)) kept[name] = old;
  }
}

/**
 * Takes out of `kept` what this transition tells by itself, and what `news` may tell, which it gives as
 * `late`. An order that was paid with no message keeps its `paid_at` of null until something pays it.
 */
function release(
  kept: OldValues,
  { before, changes = {} }: Transition,
  after: Resource,
  news: News,
): { late: OldValues; paidLongAgo: boolean } {
  const paidSilently = after.kind === 'order' && kept.paid_at === null;
  // More money for an order that could already have been shipped does not make it a new one.
  const paidAnew = news.paid || ((news.newMoney || news.placed) && !before?.fulfillable);
  const paidLongAgo = paidSilently && !paidAnew;
  const heldBack = paidLongAgo ? ['paid_at', ...(after.fulfillable ? ['fulfillable'] : [])] : [];

  const late: Record<string, unknown> = {};
  for (const name of Object.keys(kept) as (keyof OldValues)[]) {
    if (heldBack.includes(name)) continue;
    const tells = mayTell(news, name, after) || (name === 'paid_at' && paidSilently);
    if (tells) late[name] = kept[name];
    if (tells || name in changes) delete kept[name];
  }
  // The payment's own webhook may still come, and must then find this untold.
  if (heldBack.includes('fulfillable')) kept.fulfillable ??= false;
  return { late, paidLongAgo };
}
