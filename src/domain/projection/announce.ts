import { isPositive } from '../../platform/values/decimal.js';
import { type Changes, COMPARED_FIELDS, differences } from '../kinds/changes.js';
import type { Fact } from '../kinds/fact.js';
import { isReturn } from '../kinds/payment.js';
import type { Resource } from '../kinds/resource.js';
import { shareOf } from '../resolve/money/share.js';
import type { LoadedResource, Transition } from './loaded-resource.js';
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
}

/** A resource that was deleted, with its last state. */
export interface Removal {
  resource: Resource;
  cause?: Cause;
}

type OldValues = Partial<Resource>;
/** What a webhook was sent to tell: that something is paid, another new status, or neither. */
type News = 'paid' | 'status' | 'none';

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
  const credited = new Map(steps.map((step) => [step.transition, step]));

  for (const step of steps) {
    let orderNews: News | undefined;
    for (const transition of step.transitions) {
      const { loaded, before, after } = transition;
      const own = credited.get(transition);
      const { cause } = own ?? step;
      const notify = step.notify || own?.notify === true;
      if (!after) {
        if (before && notify) removals.push({ resource: before, cause });
        continue;
      }

      let late: OldValues = {};
      if (!notify) {
        if (cause) remember(keptBy(loaded), transition);
      } else if (kept.has(loaded) || loaded.stored?.unannounced) {
        const isItsOrder = after.kind === 'order' && after.id === step.loaded.resource?.order_id;
        const news =
          own?.cause && own.notify ? newsOf(own.news) : isItsOrder ? orderNews : undefined;
        late = release(keptBy(loaded), transition, news);
        // An earlier webhook, such as that of an invoice's opening, may have taken out `status` already.
        const moved = 'status' in late || 'paid_at' in late || 'amount_refunded' in late;
        if (own && moved && !shareOf(after).renewal) orderNews = news;
      }

      const heard = before && { ...before, ...late };
      if (transition.changes || differences(heard, after, COMPARED_FIELDS[after.kind])) {
        changes.push({ before: heard, after, notify, cause });
      }
    }
  }

  for (const [{ resource }, values] of kept) {
    const json = JSON.stringify(values);
    if (resource) resource.unannounced = json === '{}' ? null : json;
  }
  return { changes, removals };
}

function newsOf(facts: readonly Fact[]): News {
  const paid = facts.some(({ part, fields: { status, payment_status, amount_refunded } }) => {
    // A charge stays `succeeded` when it is refunded, and its webhook then tells of the refund.
    const captured = status === 'succeeded' && !isPositive(amount_refunded);
    return !isReturn(part?.role) && (captured || status === 'paid' || payment_status === 'paid');
  });
  return paid ? 'paid' : facts.length > 0 ? 'status' : 'none';
}

function remember(kept: Record<string, unknown>, { changes = {} }: Transition): void {
  for (const [name, [old]] of Object.entries(changes)) {
    if (name !== 'metadata' && !(name in kept)) kept[name] = old;
  }
}

/** Takes out of `kept` what this transition tells by itself. Takes out and gives what `news` may tell. */
function release(kept: OldValues, { after, changes }: Transition, news?: News): OldValues {
  const late: Record<string, unknown> = {};
  for (const name of Object.keys(kept) as (keyof Changes)[]) {
    const tells = news !== undefined && mayTell(news, name, after);
    if (tells) late[name] = kept[name];
    if (tells || changes?.[name]) delete kept[name];
  }
  return late;
}

function mayTell(news: News, name: keyof Changes, after: Resource | undefined): boolean {
  switch (name) {
    case 'fulfillable':
    case 'paid_at':
    case 'amount_paid':
      return news === 'paid';
    case 'payment_status':
      return news === 'paid' || (news === 'status' && after?.payment_status !== 'paid');
    case 'status':
    case 'amount_refunded':
      return news !== 'none';
    default:
      return true;
  }
}
