import { type History, type Payment, refundedOf } from './history.ts';
import { cashLeft, entriesOf, ofType } from './ledger.ts';

/**
 * Histories that the documented rules cannot tell from another one, with other books. The generator
 * draws again when it has made one, and docs/chaos.md lists them.
 */
const BLIND_SPOTS: Record<string, (history: History) => boolean> = {
  // A shop's refunds are compared with the gateways' refunds and chargebacks.
  'a refund from the till beside a chargeback': ({ entries }) =>
    ofType(entries, 'refund').some(({ payment }) => isTill(payment)) &&
    ofType(entries, 'chargeback').length > 0,

  // A shop states only totals, so nothing says that a refund was the whole of one payment.
  'one of several payments in the till that is refunded in full': (history) => {
    const paid = history.payments.filter(isTill);
    const left = paid.filter((payment) => cashLeft(history, payment) > 0);
    return left.length > 0 && left.length < paid.length;
  },

  // Credits are worked out first, and the shop's own money is what is left.
  'money in the till beside a coupon that is already off the price': (history) =>
    history.payments.some(isTill) && history.payments.some((one) => isOffThePrice(history, one)),

  // A coupon counts up to what the price lacks. Only an exact match shows that it was needed earlier.
  'a coupon on an order that gets too much before its gateways have met its price exactly': (
    history,
  ) => {
    const { payments, snapshots } = history;
    const met = payments.some(isTill)
      ? -1
      : snapshots.findIndex((order) => order.received - refundedOf(order) === order.price);
    const until = met < 0 ? snapshots : snapshots.slice(0, met);
    return (
      payments.some(({ coupon }) => coupon > 0) &&
      until.some((order) => order.received > order.price)
    );
  },

  // The reversal is dated by its arrival, so the price seems to lack nothing when the coupon is used.
  "a coupon beside a bank's reversal": ({ entries, payments }) =>
    entries.some(({ undated }) => undated) && payments.some(({ coupon }) => coupon > 0),

  // That is how a shop takes a coupon off its price afterwards.
  'an edit that lowers the price by just as much as a coupon': (history) =>
    history.payments.some(
      (payment) =>
        !isOffThePrice(history, payment) &&
        history.snapshots.some(
          ({ price }, index, all) =>
            payment.coupon > 0 && price + payment.coupon === all[index - 1]?.price,
        ),
    ),

  // Its body has no sum of what was received, so that is read from its prices.
  'money in the till of a Shopify order that receives more than its price': (history) =>
    history.shop.source === 'shopify' &&
    history.payments.some(isTill) &&
    history.snapshots.some(
      ({ received, price }, index, all) =>
        received > Math.max(price, all[index - 1]?.received ?? 0),
    ),

  // Shopify's prices are then the same as after a return, which leaves the order's amount as it was.
  'a Shopify order that loses an item, and pays back an excess': ({ shop, snapshots }) =>
    shop.source === 'shopify' &&
    snapshots.some(({ price }, index) => price < (snapshots[index - 1]?.price ?? 0)) &&
    snapshots.some(
      (order) => order.refunds.some(({ ofExcess }) => ofExcess) || refundedOf(order) > order.price,
    ),
};

export function blindSpotOf(history: History): string | undefined {
  return Object.keys(BLIND_SPOTS).find((name) => BLIND_SPOTS[name]!(history));
}

const isTill = ({ channel }: Payment): boolean => channel.name === 'till';

function isOffThePrice(history: History, payment: Payment): boolean {
  const credits = ofType(entriesOf(history, payment), 'credit');
  return payment.coupon > 0 && !credits.some(({ amount }) => amount === payment.coupon);
}
