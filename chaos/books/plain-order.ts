import type { Webhook } from '../wire-format.ts';
import { GATEWAYS } from './channels.ts';
import { type Entry, type History, type Payment, type Snapshot, sum } from './history.ts';
import { webhooksOf } from './webhooks.ts';

const GATEWAY = GATEWAYS.find(({ source }) => source === 'gateway')!;
const OPENED_AT = Date.UTC(2024, 5, 1) / 1000;
/** Payments share this many times, an hour apart, so that the books of thousands stay quick. */
const MAX_TIMES = 100;
const HOUR = 3600;

/** An order in dollars that only receives payments, with its webhooks. */
export interface PlainOrder {
  id: string;
  history: History;
  paymentIds: string[];
  creation: Webhook;
  payments: Webhook[];
  /** Empty, or the edit that sets the price to the sum of the payments. */
  edits: Webhook[];
}

/** `firstPrice` is a multiple of what the payments come to. Unless it is 1, an edit follows them. */
export function makePlainOrder(number: number, paymentCount: number, firstPrice = 1): PlainOrder {
  const id = String(number);
  const entries = Array.from({ length: paymentCount }, (_, index): Entry => {
    const at = OPENED_AT + HOUR * (1 + Math.floor((index * MAX_TIMES) / paymentCount));
    const amount = 100 + 2 * ((number + index) % 997);
    return { at, type: 'payment', amount, payment: capture(`${id}_${index + 1}`, at, amount) };
  });
  const total = sum(entries) || 100;
  const snapshots = [priced(OPENED_AT, total * firstPrice)];
  if (firstPrice !== 1) snapshots.push(priced(OPENED_AT + HOUR * (MAX_TIMES + 1), total));

  const history: History = {
    orderId: id,
    currency: 'USD',
    shop: { source: 'shop', tells: 'price' },
    snapshots,
    payments: entries.map(({ payment }) => payment),
    entries,
    wasCovered: paymentCount > 0,
    diary: [],
  };
  const [creation, ...rest] = webhooksOf(history) as [Webhook, ...Webhook[]];
  return {
    id,
    history,
    paymentIds: history.payments.map((payment) => `pay_${payment.id}`),
    creation,
    payments: rest.slice(0, paymentCount),
    edits: rest.slice(paymentCount),
  };
}

function priced(at: number, price: number): Snapshot {
  return { at, status: 'open', price, received: 0, refunds: [] };
}

function capture(id: string, at: number, cash: number): Payment {
  const steps: Payment['steps'] = [{ at, what: 'captured', amount: 0, refunds: [] }];
  return { id, channel: GATEWAY, openedAt: at, cash, fee: 0, balance: 0, coupon: 0, steps };
}
