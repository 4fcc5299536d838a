import type { Channel } from './channels.ts';
import type { Currency } from './currencies.ts';

// Amounts are whole minor units, and times are Unix seconds.

/** All that really happened to one order. */
export interface History {
  orderId: string;
  currency: Currency;
  shop: Shop;
  /** The order as the shop saw it, after each thing that it learned. */
  snapshots: Snapshot[];
  payments: Payment[];
  /** The books. */
  entries: Entry[];
  /** True if the payments and credits covered the price at some moment. */
  wasCovered: boolean;
  /** What happened, in words, for the report of a failure. */
  diary: string[];
}

export interface Shop {
  source: string;
  /**
   * What its webhooks say. From `words` on, they state the price and repeat the gateways' money:
   * as `order.paid` and `order.refunded`, as the order's amounts, or as an invoice's.
   */
  tells: 'nothing' | 'no price' | 'price' | 'words' | 'amounts' | 'invoices';
}

export interface Snapshot {
  at: number;
  status: 'open' | 'shipped' | 'canceled';
  price: number;
  /** Payments and credits, before refunds. A shop does not hear of chargebacks. */
  received: number;
  refunds: Refund[];
}

export interface Refund {
  id: string;
  at: number;
  amount: number;
  /** True if it pays back what was paid too much, and false if goods came back. */
  ofExcess: boolean;
  failed: boolean;
}

/** One request for money, and what became of it. */
export interface Payment {
  id: string;
  channel: Channel;
  openedAt: number;
  /** What the buyer pays towards the price. */
  cash: number;
  /** What the buyer pays to the gateway on top. */
  fee: number;
  /** What the customer's balance and a coupon take off. */
  balance: number;
  coupon: number;
  /** Set if this is one of several payments of one invoice. */
  instalment?: { invoiceId: string; openedAt: number; total: number; paidBefore: number };
  /** `renewal` is false for the first period that costs something, also after a trial. */
  subscription?: { id: string; trial: boolean; renewal: boolean };
  steps: Step[];
}

export interface Step {
  at: number;
  what:
    | 'declined'
    | 'expired'
    | 'authorized'
    | 'voided'
    | 'captured'
    | 'refunded'
    | 'refund failed'
    | 'disputed'
    | 'dispute won'
    | 'charged back'
    | 'chargeback overturned'
    | 'reversed by the bank';
  /** Of the refund or the dispute. */
  amount: number;
  /** The payment's refunds after this step, the failed ones too. */
  refunds: Refund[];
  /** The refund that this step is about. */
  refund?: Refund;
}

/** One line of the books. */
export interface Entry {
  at: number;
  type: 'payment' | 'credit' | 'refund' | 'refund_reversal' | 'chargeback' | 'chargeback_reversal';
  amount: number;
  payment: Payment;
  /** True if no webhook carries its time, so that it can only be dated by its arrival. */
  undated?: boolean;
}

export const sum = (items: { amount: number }[]): number =>
  items.reduce((total, { amount }) => total + amount, 0);

export const refundedOf = ({ refunds }: { refunds: Refund[] }): number =>
  sum(refunds.filter(({ failed }) => !failed));

export const isPaid = (order: Snapshot): boolean =>
  order.received - refundedOf(order) >= order.price;

export const stepOf = ({ steps }: Payment, what: Step['what']): Step | undefined =>
  steps.find((step) => step.what === what);

export const statesPrice = ({ tells }: Shop): boolean =>
  tells !== 'nothing' && tells !== 'no price';

export const iso = (at: number): string => new Date(at * 1000).toISOString().replace('.000', '');
