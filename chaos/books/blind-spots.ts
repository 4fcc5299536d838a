import type { History, Payment } from './history.ts';
import { entriesOf, ofType } from './ledger.ts';

/**
 * Histories that the documented rules cannot tell from another one, with other books. The generator
 * draws again when it has made one, and docs/chaos.md lists them.
 */
const BLIND_SPOTS: Record<string, (history: History) => boolean> = {
  // A shop's refunds are compared with the gateways' refunds and chargebacks.
  'a refund from the till beside a chargeback': ({ entries }) =>
    ofType(entries, 'refund').some(({ payment }) => isTill(payment)) &&
    ofType(entries, 'chargeback').length > 0,

  // Credits are worked out first, and the shop's own money is what is left.
  'money in the till beside a coupon that is already off the price': (history) =>
    history.payments.some(isTill) && history.payments.some((one) => isOffThePrice(history, one)),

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
    snapshots.at(-1)!.refunds.some(({ ofExcess }) => ofExcess),
};

export function blindSpotOf(history: History): string | undefined {
  return Object.keys(BLIND_SPOTS).find((name) => BLIND_SPOTS[name]!(history));
}

const isTill = ({ channel }: Payment): boolean => channel.name === 'till';

function isOffThePrice(history: History, payment: Payment): boolean {
  const credits = ofType(entriesOf(history, payment), 'credit');
  return payment.coupon > 0 && !credits.some(({ amount }) => amount === payment.coupon);
}
