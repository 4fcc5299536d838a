import {
  compareDecimals,
  type Decimal,
  isPositive,
  largest,
  less,
  sum,
} from '../../platform/values/decimal.js';
import { compareInstants, type Instant } from '../../platform/values/instant.js';
import { compareText } from '../../platform/values/text.js';
import type { Attention } from '../kinds/order.js';
import { keyText, type Resource, type State } from '../kinds/resource.js';
import { wasCaptured } from './payment.js';

/** The money that a payment or invoice ever received; `undefined` if it received none. */
function received({ kind, status, amount, amount_paid }: Resource): Decimal | undefined {
  if (kind === 'payment') return wasCaptured(status) ? (amount ?? '0') : undefined;
  if (status === 'paid') return amount_paid ?? amount ?? '0';
  return amount_paid !== null && isPositive(amount_paid) ? amount_paid : undefined;
}

/** A source's invoices report the same money as its payments, so the larger sum counts. So may the shop's. */
function totalReceived(payers: readonly Resource[]): Decimal {
  const total = (which: (payer: Resource) => boolean): Decimal =>
    sum(payers.filter(which).map(received));
  const bySource = [...new Set(payers.map(({ source }) => source))].map((source) =>
    largest([
      total((payer) => payer.source === source && payer.kind === 'payment'),
      total((payer) => payer.source === source && payer.kind === 'invoice' && !payer.shop_record),
    ]),
  );
  return largest([sum(bySource), total((payer) => payer.shop_record === true)]);
}

/** When the money first covered what is due. `payers` are in the order in which they paid. */
function paidAt(payers: readonly Resource[], due: Decimal): Instant | null {
  const dated = payers.filter(({ paid_at }) => paid_at);
  const enough = dated.find((payer) => compareDecimals(received(payer), due) >= 0);
  return (enough ?? dated.at(-1))?.paid_at ?? null;
}

function byPaymentTime(a: Resource, b: Resource): number {
  return (
    compareInstants(a.paid_at ?? a.updated_at, b.paid_at ?? b.updated_at) ||
    compareText(keyText(a), keyText(b))
  );
}

/** Adds to an order's own state what its payments and invoices, its members, come to. */
export function rollUp(own: State, unsorted: readonly Resource[]): State {
  const members = unsorted.toSorted(byPaymentTime);
  const allPayers = members.filter((member) => received(member) !== undefined);
  // An order that names no currency takes that of its first money, so that two are never added.
  const currency =
    own.currency ?? [...allPayers, ...members].find((member) => member.currency)?.currency ?? null;
  const payers = allPayers.filter(
    (payer) => payer.currency === null || payer.currency === currency,
  );

  const total = totalReceived(payers);
  const reversals = payers.filter(({ status }) => status === 'reversed');
  const refunded = sum(payers.map((p) => (p.status === 'reversed' ? null : p.amount_refunded)));
  const net = less(total, sum([refunded, ...reversals.map(received)]));
  const due = own.amount ?? largest(payers.map((payer) => payer.amount ?? received(payer)));

  // Payments of no known amount do not overrule what the order's own events say.
  const byMoney = isPositive(total) || (payers.length > 0 && own.payment_status === null);
  const allTakenBack = payers.every(({ status }) => status === 'refunded' || status === 'reversed');
  let paymentStatus: string;
  if (!byMoney) {
    const waiting = members.some(({ status }) => status === 'pending' || status === 'authorized');
    paymentStatus = own.payment_status ?? (waiting ? 'pending' : 'unpaid');
  } else if (compareDecimals(net, due) >= 0 && (isPositive(net) || !allTakenBack)) {
    paymentStatus = 'paid';
  } else if (isPositive(refunded) || payers.some(({ status }) => status === 'refunded')) {
    paymentStatus = isPositive(net) ? 'partially_refunded' : 'refunded';
  } else {
    paymentStatus = isPositive(net) ? 'partially_paid' : 'unpaid';
  }

  const covered = byMoney && compareDecimals(total, due) >= 0;
  const flags: Record<Attention, boolean> = {
    overpaid: compareDecimals(net, due) > 0,
    underpaid: byMoney && !covered && paymentStatus !== 'refunded',
    currency_mismatch: payers.length < allPayers.length,
    disputed: members.some(({ status }) => status === 'disputed'),
    reversed: members.some(({ status }) => status === 'reversed'),
    paid_but_canceled: own.status === 'canceled' && (isPositive(net) || paymentStatus === 'paid'),
  };

  const highest = own.last_event_id === null ? latest(members) : own;
  return {
    ...own,
    status: own.status ?? 'open',
    currency,
    payment_status: paymentStatus,
    amount_paid: byMoney ? net : (own.amount_paid ?? '0'),
    paid_at: (covered ? paidAt(payers, due) : null) ?? own.paid_at,
    attention: (Object.keys(flags) as Attention[]).filter((flag) => flags[flag]),
    updated_at: highest?.updated_at ?? null,
    last_event_id: highest?.last_event_id ?? null,
  };
}

function latest(members: readonly Resource[]): Resource | undefined {
  return members.toSorted((a, b) => compareInstants(a.updated_at, b.updated_at)).at(-1);
}
