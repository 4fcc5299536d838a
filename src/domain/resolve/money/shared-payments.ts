import { type Links, sameCurrency, type Unlinked } from './links.js';
import { beyond, type Step } from './steps.js';

/** What an invoice gets of a payment that belongs to another invoice. */
export interface Portion {
  /** The payment in its own order, with only what the invoices before this one have left of its money. */
  rest: Unlinked;
  whole: Unlinked;
}

/** A payment that several invoices name pays its own first, and then the others in turn. */
export function portionsOf({ invoiceOf, furtherInvoicesOf }: Links): Map<Unlinked, Portion> {
  const portions = new Map<Unlinked, Portion>();
  for (const [whole, further] of furtherInvoicesOf) {
    let before = invoiceOf.get(whole) as Unlinked;
    const order_id = before.money.sessionOrderId ?? whole.state.order_id ?? before.state.order_id;
    const state = { ...whole.state, order_id };
    let receipts: Step[] = whole.money.receipts;
    for (const invoice of further) {
      if (!sameCurrency(state.currency, invoice.state.currency)) continue;
      receipts = beyond(receipts, before.money.receipts);
      portions.set(invoice, { whole, rest: withReceipts({ ...whole, state }, receipts) });
      before = invoice;
    }
  }
  return portions;
}

export function withReceipts(payment: Unlinked, receipts: Step[]): Unlinked {
  return { ...payment, money: { ...payment.money, receipts } };
}
