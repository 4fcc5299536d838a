import { type Decimal, isPositive, readDecimal } from '../../../platform/values/decimal.js';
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
function namedBy({ key, state }: Unlinked): string | null {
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
  /** A payment can settle several invoices. These are those that name it, apart from its own. */
  furtherInvoicesOf: Map<Unlinked, Unlinked[]>;
}

/** Finds the invoice of each payment, among payments and invoices of one source. */
export function findLinks(resources: readonly Unlinked[]): Links {
  const links: Links = { invoiceOf: new Map(), stated: new Set(), furtherInvoicesOf: new Map() };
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
    const naming = byPayment.get(payment.key.id) ?? [];
    const { order_id } = payment.state;
    const ofOrder =
      order_id === null ? undefined : naming.find(({ state }) => state.order_id === order_id);
    const invoice = named === null ? (ofOrder ?? naming[0]) : byId.get(named);
    if (!invoice || !sameMode(invoice, payment)) continue;
    links.invoiceOf.set(payment, invoice);
    links.stated.add(payment);
    // A declined try says nothing about how the invoice was paid in the end.
    if (!payment.money.paid) continue;
    links.stated.add(invoice);
    const further = naming.filter((other) => other !== invoice && sameMode(other, payment));
    if (further.length > 0) links.furtherInvoicesOf.set(payment, further);
  }

  const free = (resource: Unlinked): boolean =>
    !links.stated.has(resource) && matchAmountOf(resource) !== null;
  const byAmount = Map.groupBy([...invoices, ...payments].filter(free), (resource) =>
    readDecimal(total(resource.money.receipts)),
  );
  for (const equal of byAmount.values()) {
    for (const [payment, invoice] of closestPairs(equal.map(candidateOf))) {
      links.invoiceOf.set(payment, invoice);
    }
  }
  return links;
}

/** A resource that a guess may link, with its times in milliseconds. */
interface Candidate {
  resource: Unlinked;
  isInvoice: boolean;
  paid: number;
  opened: number;
}

function candidateOf(resource: Unlinked): Candidate {
  return {
    resource,
    isInvoice: resource.key.kind === 'invoice',
    paid: Date.parse(resource.money.paid?.at ?? ''),
    opened: Date.parse(resource.state.opened_at ?? ''),
  };
}

/**
 * Pairs payments and invoices of one amount, the closest in time first. A crowd has too many possible
 * pairs to list. So this goes from each one to its closest, until two are each other's closest.
 */
function closestPairs(candidates: readonly Candidate[]): [payment: Unlinked, invoice: Unlinked][] {
  const invoices = new Set(candidates.filter(({ isInvoice }) => isInvoice));
  const payments = new Set(candidates).difference(invoices);
  const pairs: [Unlinked, Unlinked][] = [];
  for (const start of invoices) {
    const chain = [start];
    for (let last = chain.at(-1); last; last = chain.at(-1)) {
      const next = closestTo(last, last.isInvoice ? payments : invoices);
      if (!next) break;
      if (next !== chain.at(-2)) {
        chain.push(next);
        continue;
      }
      const [invoice, payment] = last.isInvoice ? [last, next] : [next, last];
      pairs.push([payment.resource, invoice.resource]);
      invoices.delete(invoice);
      payments.delete(payment);
      chain.length -= 2;
    }
  }
  return pairs;
}

/** Of several that are equally close, it gives the first. */
function closestTo(one: Candidate, others: Iterable<Candidate>): Candidate | undefined {
  let closest: Candidate | undefined;
  let shortest = Infinity;
  for (const other of others) {
    const distance = Math.abs(one.paid - other.paid);
    if (distance >= shortest) continue;
    const invoice = one.isInvoice ? one : other;
    const payment = one.isInvoice ? other : one;
    const whileOpen = invoice.opened <= payment.paid && payment.paid <= invoice.paid;
    if (distance > MAX_GUESS_DISTANCE_MS && !whileOpen) continue;
    if (looksTheSame(invoice.resource, payment.resource)) [closest, shortest] = [other, distance];
  }
  return closest;
}

function looksTheSame(invoice: Unlinked, payment: Unlinked): boolean {
  const { order_id, customer_id, currency } = payment.state;
  const sameBuyer =
    order_id === null
      ? customer_id !== null && customer_id === invoice.state.customer_id
      : order_id === invoice.state.order_id;
  return sameBuyer && sameCurrency(currency, invoice.state.currency) && sameMode(invoice, payment);
}

/** Money that names no currency matches any. */
export function sameCurrency(a: string | null, b: string | null): boolean {
  return a === null || b === null || a === b;
}

/** A source that has gone live may use an id of its sandbox again. */
function sameMode({ state: a }: Unlinked, { state: b }: Unlinked): boolean {
  return a.mode === null || b.mode === null || a.mode === b.mode;
}
