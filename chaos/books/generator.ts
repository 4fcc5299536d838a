import { Random } from '../random.ts';
import { blindSpotOf } from './blind-spots.ts';
import { Cashier } from './cashier.ts';
import { type Channel, type Feature, GATEWAYS, till } from './channels.ts';
import { CURRENCIES } from './currencies.ts';
import {
  type History,
  type Payment,
  refundedOf,
  type Shop,
  statesPrice,
  stepOf,
} from './history.ts';
import { cashLeft } from './ledger.ts';

const HOUR = 3600;
const DAY = 24 * HOUR;
const FIRST_DAY = Date.UTC(2024, 0, 1) / 1000;

const SHOPS: Shop[] = [
  { source: 'shop', tells: 'nothing' },
  { source: 'shop', tells: 'no price' },
  { source: 'shop', tells: 'price' },
  { source: 'shop', tells: 'price' },
  { source: 'shop', tells: 'words' },
  { source: 'shop', tells: 'amounts' },
  { source: 'shop', tells: 'invoices' },
  { source: 'shopify', tells: 'amounts' },
  { source: 'shopify', tells: 'amounts' },
];

/** Makes up the true history of one order. The order's id is its seed. */
export function makeHistory(orderId: number): History {
  for (let draw = 1; ; draw++) {
    const history = new Sale(orderId, new Random(orderId, `history ${draw}`)).play();
    if (!blindSpotOf(history)) return history;
  }
}

/** Decides what the buyer, the merchant and the banks do. */
class Sale {
  private readonly random: Random;
  private readonly cashier: Cashier;
  private readonly history: History;
  private readonly gateway: Channel;

  constructor(orderId: number, random: Random) {
    this.random = random;
    this.gateway = random.pick(GATEWAYS);
    const currency = random.pick(this.gateway.currencies);
    const order = { orderId: String(orderId), currency, shop: random.pick(SHOPS) };
    const price = random.between(500, 20_000) * 2 * CURRENCIES[currency].coin;
    this.cashier = new Cashier(order, price, FIRST_DAY + random.between(0, 120 * DAY));
    this.history = this.cashier.history;
  }

  play(): History {
    const { random, cashier } = this;
    const { tells, source } = this.history.shop;
    if (tells === 'words' && random.chance(0.25)) return this.sellForCash(till(source));

    if (random.chance(0.2)) return this.fallShort();
    if (random.chance(0.1)) this.edit();
    if (random.chance(0.03)) this.cancel();
    const subscribes = this.gateway.features.includes('subscription') && random.chance(0.4);
    if (subscribes) this.subscribe();
    else if (random.chance(0.35)) this.collect(this.partOf(cashier.lacking));
    if (!subscribes && random.chance(0.85)) this.payTheRest();

    const events = [
      this.refund,
      this.refund,
      this.refund,
      this.failRefund,
      this.failRefund,
      this.dispute,
      this.dispute,
      this.cancel,
      this.ship,
      ...(subscribes ? [this.renew, this.renew] : [this.payTheRest, this.payTwice, this.edit]),
    ];
    for (let left = random.between(0, 5); left > 0; left--) random.pick(events).call(this);
    return this.history;
  }

  /** A buyer who pays most of the price, but not all. Counting any of it twice would ship the order. */
  private fallShort(): History {
    const { cashier, random } = this;
    const { price } = cashier.order;
    const part = this.partOf(price);
    const paysOldPrice = random.chance(0.15);
    if (paysOldPrice) this.later().change({ price: price + part });
    this.collect(paysOldPrice ? price : Math.max(part, price - part));
    const payment = this.pickHeld();
    if (payment && random.chance(0.15)) {
      this.later().refund(payment, payment.cash);
      this.payTwice();
    } else if (random.chance(0.3)) {
      random.pick([this.refund, this.dispute]).call(this);
    }
    return this.history;
  }

  /** A shop that states no amounts can tell only of the whole price, and only without a gateway. */
  private sellForCash(channel: Channel): History {
    const { cashier, random } = this;
    const payment = cashier.open({ channel, cash: cashier.lacking });
    this.later().capture(payment);
    if (random.chance(0.3)) this.later().change({ price: cashier.order.price + payment.cash });
    if (random.chance(0.4)) this.later().refund(payment, payment.cash);
    return this.history;
  }

  private payTheRest(): void {
    if (this.cashier.lacking > 0) this.collect(this.cashier.lacking);
  }

  private payTwice(): void {
    const last = this.history.payments.at(-1);
    if (last?.cash) this.attempt({ channel: last.channel, cash: last.cash });
  }

  private collect(amount: number): void {
    const channel = this.chooseChannel();
    if (!this.happens(channel, 'instalments', 0.3) || amount < 2 * this.cashier.coin) {
      return this.attempt(this.terms(channel, amount));
    }
    const invoiceId = `${this.history.orderId}i${this.history.payments.length}`;
    const invoice = { invoiceId, openedAt: this.later().now, total: amount };
    const first = this.partOf(amount);
    for (const [paidBefore, cash] of [
      [0, first],
      [first, amount - first],
    ] as const) {
      const payment = this.cashier.open({ channel, cash, instalment: { ...invoice, paidBefore } });
      this.later().capture(payment);
    }
  }

  private chooseChannel(): Channel {
    const { shop, currency } = this.history;
    const hasTill = shop.tells === 'amounts' || shop.tells === 'invoices';
    if (hasTill && this.random.chance(0.2)) return till(shop.source);
    if (this.random.chance(0.7)) return this.gateway;
    return this.random.pick(GATEWAYS.filter(({ currencies }) => currencies.includes(currency)));
  }

  /** Splits an amount into money, the customer's balance and a coupon. */
  private terms(channel: Channel, amount: number) {
    const some = (of: number): number =>
      statesPrice(this.history.shop) && this.random.chance(0.15) ? of : this.partOf(of);
    const discount = this.happens(channel, 'coupon', 0.35) ? some(amount) : 0;
    const balance = this.happens(channel, 'balance', 0.3) ? some(amount - discount) : 0;
    const fee = this.happens(channel, 'fee', 0.4) ? 7 * this.cashier.coin : 0;
    // Some shops take the coupon off before they state their price.
    const inPrice = discount < amount && amount === this.cashier.lacking && this.random.chance(0.3);
    const cash = amount - balance - (inPrice ? 0 : discount);
    return { channel, cash, balance, fee, coupon: discount };
  }

  private attempt(terms: Parameters<Cashier['open']>[0]): void {
    const { random } = this;
    const { channel, cash, subscription } = terms;
    const payment = this.later().open(terms);
    if (channel.name !== 'till' && cash > 0) {
      if (random.chance(0.2)) this.later().step(payment, 'declined');
      if (!subscription && random.chance(0.06)) return this.later().step(payment, 'expired');
    }
    if (this.happens(channel, 'authorization', 0.3)) {
      this.later().step(payment, 'authorized');
      if (random.chance(0.15)) return;
      if (random.chance(0.15)) return this.later().step(payment, 'voided');
    }
    this.later().capture(payment);
    const isFirst = this.history.payments.length === 1 && this.cashier.lacking === 0;
    const credited =
      cash > 0 && cash + payment.balance < this.cashier.order.price && payment.coupon > 0;
    if (isFirst && credited && this.history.shop.tells === 'price' && random.chance(0.4)) {
      this.later(10).takeCouponOff(payment);
    }
    if (this.happens(channel, 'voided capture', 0.15)) this.later(HOUR).voidCapture(payment);
    if (this.happens(channel, 'bank reversal', 0.15)) this.later(300).reverse(payment);
  }

  private subscribe(): void {
    const trial = statesPrice(this.history.shop) && this.random.chance(0.25);
    const subscription = { id: this.history.orderId, trial, renewal: false };
    this.attempt({ ...this.terms(this.gateway, this.cashier.lacking), subscription });
    if (this.random.chance(0.6)) this.renew();
  }

  private renew(): void {
    const { channel, cash, balance, coupon, subscription } = this.history.payments[0]!;
    const discount = cash > 0 && this.random.chance(0.5) ? coupon : 0;
    this.attempt({
      channel,
      cash: cash + balance + coupon - discount,
      coupon: discount,
      subscription: { ...subscription!, renewal: true },
    });
  }

  private refund(): void {
    const payment = this.pickHeld();
    if (!payment) return;
    const left = cashLeft(this.history, payment);
    const excess = -this.cashier.lacking;
    if (excess > 0 && excess <= left) this.later().refund(payment, excess, true);
    else this.later().refund(payment, this.random.chance(0.5) ? left : this.partOf(left));
    if (this.random.chance(0.2)) this.failRefund();
  }

  private failRefund(): void {
    for (const payment of this.history.payments) {
      const { what, refund } = payment.steps.at(-1)!;
      if (what !== 'refunded' || !this.happens(payment.channel, 'failing refund', 0.8)) continue;
      this.later().failRefund(payment, refund!);
      if (this.random.chance(0.5)) this.later().refund(payment, refund!.amount, refund!.ofExcess);
    }
  }

  private dispute(): void {
    const payment = this.pickHeld();
    if (!payment?.channel.features.includes('chargeback') || stepOf(payment, 'disputed')) return;
    if (stepOf(payment, 'charged back')) return;
    const { channel } = payment;
    const left = cashLeft(this.history, payment);
    const amount = this.happens(channel, 'partial chargeback', 0.4) ? this.partOf(left) : left;
    if (channel.features.includes('open dispute')) {
      this.later().step(payment, 'disputed', { amount });
      if (this.random.chance(0.15)) return;
      if (this.random.chance(0.3)) return this.later().step(payment, 'dispute won', { amount });
    }
    this.later().chargeBack(payment, amount);
    if (this.happens(channel, 'overturned chargeback', 0.4)) this.later().overturn(payment, amount);
  }

  private edit(): void {
    const { price, status } = this.cashier.order;
    if (status !== 'open') return;
    const difference = this.partOf(price) * this.random.pick([1, -1]);
    // Goods that came back cannot be taken off the order again.
    if (price + difference > refundedOf(this.cashier.order))
      this.later().change({ price: price + difference });
    if (this.history.payments.length === 0 || this.random.chance(0.3)) return;
    if (this.cashier.lacking < 0) this.refund();
    else this.payTheRest();
  }

  private cancel(): void {
    if (this.cashier.order.status !== 'open') return;
    this.later().change({ status: 'canceled' });
    const payment = this.pickHeld();
    if (payment && this.random.chance(0.7)) {
      this.later().refund(payment, cashLeft(this.history, payment));
    }
  }

  private ship(): void {
    const { order, lacking } = this.cashier;
    if (order.status === 'open' && lacking <= 0) this.later().change({ status: 'shipped' });
  }

  /** A payment that still holds money, and that no bank has a claim on. */
  private pickHeld(): Payment | undefined {
    const held = this.history.payments.filter(
      (payment) =>
        cashLeft(this.history, payment) > 0 &&
        !['disputed', 'charged back'].includes(payment.steps.at(-1)!.what),
    );
    return this.random.pick(held);
  }

  /** Often exactly a half, since equal amounts are the easiest to take for one. */
  private partOf(amount: number): number {
    const { coin } = this.cashier;
    const share = this.random.chance(0.35) ? 0.5 : 0.05 + 0.9 * this.random.next();
    return Math.min(amount, Math.max(1, Math.floor((amount * share) / coin)) * coin);
  }

  private happens({ features }: Channel, feature: Feature, probability: number): boolean {
    return features.includes(feature) && this.random.chance(probability);
  }

  /** Lets minutes or days pass, or goes on to the hours around the end of the month. */
  private later(seconds?: number): Cashier {
    const { cashier, random } = this;
    const today = new Date(cashier.now * 1000);
    const monthEnd = Date.UTC(today.getUTCFullYear(), today.getUTCMonth() + 1) / 1000;
    const toMonthEnd = monthEnd - cashier.now + random.between(-2 * HOUR, 7 * HOUR);
    const usual = random.between(0, random.pick([600, DAY, 5 * DAY]));
    cashier.now += seconds ?? Math.max(120, random.chance(0.1) ? toMonthEnd : usual);
    return cashier;
  }
}
