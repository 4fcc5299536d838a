import { compareDecimals, type Decimal, isPositive } from '../../../platform/values/decimal.js';
import { compareText } from '../../../platform/values/text.js';
import { keyText, type ResourceKey, type State } from '../../kinds/resource.js';
import type { OwnMoney } from './own-money.js';
import { total } from './steps.js';

/** With no link stated, an invoice and a payment may be the same money if they were paid this close. */
export const MAX_GUESS_DISTANCE_MS = 60_000;

/** A payment or an invoice as its own events make it. */
export interface Unlinked {
  key: ResourceKey;
  state: State;
  money: OwnMoney;
}

/** Gives nothing for a resource that has no events, or is neither a payment nor an invoice. */
export function unlinked(key: ResourceKey, { state, money }: Partial<Unlinked>): Unlinked[] {
  return state && money ? [{ key, state, money }] : [];
}

/** The id of the invoice that a payment names, or of the payment that an invoice names. */
export function namedBy({ key, state }: Unlinked): string | null {
  return key.kind === 'payment' ? state.invoice_id : state.payment_id;
}

/** What it received, if it names no other, so that a link can be guessed from that. */
export function matchAmountOf(resource: Unlinked): Decimal | null {
  const { paid, receipts } = resource.money;
  if (!paid || namedBy(resource) !== null) return null;
  const amount = total(receipts);
  return isPositive(amount) ? amount : null;
}

export interface Links {
  /** The invoice of each payment that has one. */
  invoiceOf: Map<Unlinked, Unlinked>;
  /** The payments and invoices that a sender has linked, as opposed to a guess. */
  stated: Set<Unlinked>;
}

/** Finds the invoice of each payment, among payments and invoices of one source. */
export function findLinks(resources: readonly Unlinked[]): Links {
  const links: Links = { invoiceOf: new Map(), stated: new Set() };
  if (resources.length < 2) return links;
  const sorted = resources.toSorted((a, b) => compareText(keyText(a.key), keyText(b.key)));
  const { invoice: invoices = [], payment: payments = [] } = Object.groupBy(
    sorted,
    (r) => r.key.kind,
  );
  const byId = new Map(invoices.map((invoice) => [invoice.key.id, invoice]));
  const byPayment = Map.groupBy(invoices, namedBy);

  for (const payment of payments) {
    const named = namedBy(payment);
    const invoice = named === null ? byPayment.get(payment.key.id)?.[0] : byId.get(named);
    if (!invoice || !sameMode(invoice, payment)) continue;
    links.invoiceOf.set(payment, invoice);
    links.stated.add(payment);
    // A declined try says nothing about how the invoice was paid in the end.
    if (payment.money.paid) links.stated.add(invoice);
  }

  const free = (resource: Unlinked): boolean =>
    !links.stated.has(resource) && matchAmountOf(resource) !== null;
  const taken = new Set<Unlinked>();
  for (const { invoice, payment } of candidates(invoices.filter(free), payments.filter(free))) {
    if (taken.has(invoice) || taken.has(payment)) continue;
    taken.add(invoice).add(payment);
    links.invoiceOf.set(payment, invoice);
  }
  return links;
}

/** The pairs that may be the same money, closest in time first. */
function candidates(
  invoices: readonly Unlinked[],
  payments: readonly Unlinked[],
): { invoice: Unlinked; payment: Unlinked }[] {
  const timeOf = ({ money }: Unlinked): number => Date.parse(money.paid?.at ?? '');
  const pairs = [];
  for (const invoice of invoices) {
    const paid = timeOf(invoice);
    const opened = Date.parse(invoice.state.opened_at ?? '');
    for (const payment of payments) {
      const made = timeOf(payment);
      const distance = Math.abs(paid - made);
      const inTime = distance <= MAX_GUESS_DISTANCE_MS || (opened <= made && made <= paid);
      if (inTime && looksTheSame(invoice, payment)) pairs.push({ invoice, payment, distance });
    }
  }
  return pairs.sort((a, b) => a.distance - b.distance);
}

function looksTheSame(invoice: Unlinked, payment: Unlinked): boolean {
  const { order_id, customer_id, currency } = payment.state;
  const sameBuyer =
    order_id === null
      ? customer_id !== null && customer_id === invoice.state.customer_id
      : order_id === invoice.state.order_id;
  return (
    sameBuyer &&
    sameCurrency(currency, invoice.state.currency) &&
    sameMode(invoice, payment) &&
    compareDecimals(matchAmountOf(invoice), matchAmountOf(payment)) === 0
  );
}

/** Money that names no currency matches any. */
export function sameCurrency(a: string | null, b: string | null): boolean {
  return a === null || b === null || a === b;
}

/** A source that has gone live may use an id of its sandbox again. */
function sameMode({ state: a }: Unlinked, { state: b }: Unlinked): boolean {
  return a.mode === null || b.mode === null || a.mode === b.mode;
}
