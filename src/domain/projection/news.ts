import { isPositive } from '../../platform/values/decimal.js';
import type { Instant } from '../../platform/values/instant.js';
import type { Fact } from '../kinds/fact.js';
import { isCaptured, isReturn } from '../kinds/payment.js';
import type { Resource } from '../kinds/resource.js';
import { shareOf } from '../resolve/money/share.js';
import type { Step } from './step.js';

// What a webhook was sent to tell, and so how much of what a backfill has read it may announce.

/** Senders date one payment a little differently. Money that comes later than this is other money. */
const SAME_PAYMENT_MS = 3_600_000;

export interface News {
  /** Some webhook is about the resource, or about money that has gone back from this order. */
  any?: boolean;
  /** It is paid; for an order, by the money that covered it. */
  paid?: boolean;
  /** The statuses that it has reached. */
  statuses?: readonly string[];
  /** The shop has just placed or reopened this order. */
  placed?: boolean;
  /** A payment of this order that was not known to have succeeded now has. */
  newMoney?: boolean;
  /** A subscription's later period has been paid. */
  renewal?: boolean;
}

/** A step of a payment or an invoice, as its order hears of it. */
export interface Report {
  before?: Resource;
  after: Resource;
  /** Absent if the step is that of a linked resource. */
  webhook?: Step;
  /** It has just announced a status or a refund that a backfill read. */
  wasLate: boolean;
}

export function combine(all: readonly News[]): News {
  const some = (name: keyof News): boolean => all.some((news) => news[name]);
  return {
    any: some('any'),
    paid: some('paid'),
    statuses: all.flatMap(({ statuses = [] }) => statuses),
    placed: some('placed'),
    newMoney: some('newMoney'),
    renewal: some('renewal'),
  };
}

const isPaid = (status: string | null | undefined): boolean =>
  status === 'paid' || status === 'succeeded';

function isLater(at: Instant | null | undefined, than: Instant | null | undefined): boolean {
  return !!at && !!than && Date.parse(at) - Date.parse(than) > SAME_PAYMENT_MS;
}

/** What an event tells of the resource that it is about. */
export function ownNews({ news, event, loaded }: Step, before: Resource | undefined): News {
  // The status of a refund or a dispute is not the resource's.
  const facts = news.filter(({ part }) => !isReturn(part?.role));
  const statuses = facts.flatMap(({ fields }) => fields.status ?? []);
  // A lookup that finds nothing new is no webhook.
  const any = news.length > 0 || event?.facts.some(({ fetched }) => !fetched);
  if (loaded.key.kind !== 'order') {
    // A charge is still `succeeded` in the event that tells of its refund.
    const paid = facts.some(
      ({ fields }) => isPaid(fields.status) && !isPositive(fields.amount_refunded),
    );
    return { any, statuses, paid };
  }

  const isOpen = ({ fields }: Fact): boolean => (fields.status ?? 'open') === 'open';
  // An event that says the order has moved on repeats that it is paid, however long ago that was.
  const paid = facts.some(
    (fact) =>
      fact.fields.payment_status === 'paid' &&
      (isOpen(fact) || !isLater(fact.time ?? event?.received_at, before?.paid_at)),
  );
  const placed = facts.some(
    (fact) => isOpen(fact) && !fact.fields.payment_status?.endsWith('refunded'),
  );
  return { any, statuses, paid, placed };
}

/** What a step of a payment or an invoice tells of its order, which goes from `was` to `is`. */
export function newsForOrder(report: Report, was: Resource | undefined, is: Resource): News {
  const { before, after, webhook, wasLate } = report;
  if (after.mode !== is.mode) return {};
  const share = shareOf(after);
  const afterCover = isLater(after.paid_at, was?.paid_at);
  if (share.renewal || (share.billing && afterCover)) return { renewal: true };
  const own = webhook ? ownNews(webhook, before) : {};
  const paid = own.paid && !afterCover;
  const hadMoney = before?.status === 'paid' || isCaptured(before?.status);
  // A note on an old payment can be the first that Tangguh hears of it.
  const justPaid = own.paid || !isLater(after.updated_at, after.paid_at);
  return {
    any: paid || (wasLate && !!webhook?.news.length),
    paid,
    newMoney: isPaid(after.status) && !hadMoney && justPaid,
  };
}

/** Whether a field's change may be announced late. Those that consumers act on need news of their own. */
export function mayTell(news: News, name: keyof Resource, after: Resource): boolean {
  const { any = false, paid = false, statuses = [] } = news;
  const { kind, status } = after;
  switch (name) {
    case 'fulfillable':
      return paid || (any && !after.fulfillable);
    case 'payment_status':
      return paid || (any && after.payment_status !== 'paid');
    case 'paid_at':
      return kind === 'order' ? paid : any;
    case 'status':
      if (statuses.includes(status ?? '')) return true;
      // An order that only its payments tell of is open, and no event says so.
      if (kind === 'order') return (paid || !!news.placed) && status === 'open';
      // These statuses come of refunds and disputes, whose events state none for the payment.
      return any && isCaptured(status) && status !== 'succeeded';
    default:
      return any;
  }
}
