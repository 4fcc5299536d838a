import { CURRENCIES, decimal } from './currencies.ts';
import {
  type Entry,
  type History,
  iso,
  type Payment,
  type Refund,
  type Snapshot,
  statesPrice,
  type Step,
  stepOf,
  sum,
} from './history.ts';
import { cashLeft, cover, entriesOf, ofType } from './ledger.ts';

/** How long the shop takes to hear from a gateway. */
const ECHO_SECONDS = 3;

/** Writes down what happens to one order, at the moment when it happens. It decides nothing. */
export class Cashier {
  readonly history: History;
  now: number;

  constructor(order: Pick<History, 'orderId' | 'currency' | 'shop'>, price: number, now: number) {
    const placed: Snapshot = { at: now, status: 'open', price, received: 0, refunds: [] };
    const empty = { payments: [], entries: [], diary: [], wasCovered: false };
    this.history = { ...order, ...empty, snapshots: [placed] };
    this.now = now;
    this.note(`placed for ${this.format(price)}; ${order.shop.source} tells ${order.shop.tells}`);
  }

  get order(): Snapshot {
    return this.history.snapshots.at(-1)!;
  }

  get coin(): number {
    return CURRENCIES[this.history.currency].coin;
  }

  /** What is still to be paid, which is negative if too much was. */
  get lacking(): number {
    const { entries } = this.history;
    return this.order.price - sum(entries.filter(({ payment }) => !payment.subscription?.renewal));
  }

  change(change: Partial<Pick<Snapshot, 'status' | 'price' | 'received'>>): void {
    this.history.snapshots.push({ ...this.order, ...change, at: this.now });
    this.note(change.status ?? `edited to ${this.format(this.order.price)}`);
  }

  open(terms: Pick<Payment, 'channel' | 'cash'> & Partial<Payment>): Payment {
    const { orderId, payments } = this.history;
    const id = `${orderId}x${payments.length + 1}`;
    const payment = { id, openedAt: this.now, fee: 0, balance: 0, coupon: 0, ...terms, steps: [] };
    const { channel, openedAt: _at, steps: _steps, ...shown } = payment;
    payments.push(payment);
    this.note(`${channel.source} ${channel.name} opened: ${JSON.stringify(shown)}`);
    return payment;
  }

  /** Records a step, which by itself moves no money. */
  step(payment: Payment, what: Step['what'], more: Partial<Step> = {}): void {
    const refunds = payment.steps.at(-1)?.refunds ?? [];
    payment.steps.push({ at: this.now, what, amount: 0, refunds, ...more });
    this.note(`${payment.id} ${what} ${more.amount ? this.format(more.amount) : ''}`);
  }

  capture(payment: Payment): void {
    const { cash, balance, coupon, subscription } = payment;
    const priced = statesPrice(this.history.shop) && !subscription?.renewal;
    const discount = priced ? Math.max(0, Math.min(coupon, this.lacking - cash - balance)) : 0;
    this.book(payment, 'payment', cash);
    this.book(payment, 'credit', balance);
    this.book(payment, 'credit', discount);
    this.step(payment, 'captured');
    this.tellShop(payment, { received: this.order.received + cash + balance + discount });
  }

  /** The shop restates its price without the coupon, which therefore never met any of it. */
  takeCouponOff(payment: Payment): void {
    const { price, received } = this.order;
    this.history.entries.pop();
    this.change({ price: price - payment.coupon, received: received - payment.coupon });
  }

  /** A card's capture that is canceled before it settles never was money. */
  voidCapture(payment: Payment): void {
    this.history.entries = this.history.entries.filter((entry) => entry.payment !== payment);
    this.step(payment, 'voided');
    this.tellShop(payment, { received: this.order.received - payment.cash });
  }

  refund(payment: Payment, amount: number, ofExcess = false): void {
    const before = payment.steps.at(-1)!.refunds;
    const id = `${payment.id}r${before.length + 1}`;
    const refund: Refund = { id, at: this.now, amount, ofExcess, failed: false };
    const withCredit = -this.move(payment, 'refund', -amount);
    this.step(payment, 'refunded', { amount, refund, refunds: [...before, refund] });
    this.tellShop(payment, { refunds: [...this.order.refunds, { ...refund, amount: withCredit }] });
  }

  failRefund(payment: Payment, refund: Refund): void {
    const fail = (refunds: Refund[]): Refund[] =>
      refunds.map((each) => (each.id === refund.id ? { ...each, failed: true } : each));
    const { amount } = refund;
    this.move(payment, 'refund_reversal', amount);
    const refunds = fail(payment.steps.at(-1)!.refunds);
    this.step(payment, 'refund failed', { amount, refund, refunds });
    this.tellShop(payment, { refunds: fail(this.order.refunds) });
  }

  chargeBack(payment: Payment, amount: number): void {
    this.move(payment, 'chargeback', -amount);
    this.step(payment, 'charged back', { amount });
  }

  overturn(payment: Payment, amount: number): void {
    this.move(payment, 'chargeback_reversal', amount);
    this.step(payment, 'chargeback overturned', { amount });
  }

  reverse(payment: Payment): void {
    this.book(payment, 'chargeback', -payment.cash, true);
    this.step(payment, 'reversed by the bank');
  }

  /**
   * Books money that goes back or returns. A credit goes with the last of its payment, and returns
   * with the first. Gives the amount together with that credit.
   */
  private move(payment: Payment, type: Entry['type'], amount: number): number {
    const paidAt = stepOf(payment, 'captured')!.at;
    const credits = ofType(entriesOf(this.history, payment), 'credit').filter(
      ({ at }) => at === paidAt,
    );
    const before = cashLeft(this.history, payment);
    const sign = before === 0 ? 1 : before + amount === 0 ? -1 : 0;
    this.book(payment, type, amount);
    for (const credit of credits) this.book(payment, 'credit', sign * credit.amount);
    return amount + sign * sum(credits);
  }

  private book(payment: Payment, type: Entry['type'], amount: number, undated = false): void {
    if (amount !== 0) this.history.entries.push({ at: this.now, type, amount, payment, undated });
  }

  private tellShop({ channel }: Payment, change: Partial<Snapshot>): void {
    const at = this.now + (channel.name === 'till' ? 0 : ECHO_SECONDS);
    this.history.snapshots.push({ ...this.order, ...change, at });
  }

  private note(text: string): void {
    this.history.diary.push(`${iso(this.now)} ${text}`);
    if (cover(this.history) >= this.order.price) this.history.wasCovered = true;
  }

  private format(amount: number): string {
    return `${decimal(amount, this.history.currency)} ${this.history.currency}`;
  }
}
