import { decimal } from '../currencies.ts';
import { type History, iso, refundedOf, type Snapshot, sum } from '../history.ts';
import type { Draft } from './draft.ts';

const localTime = (at: number): string => iso(at - 5 * 3600).replace('Z', '-05:00');

/** Shopify sends the whole order after each change. */
export function shopify({ orderId, currency, snapshots }: History): Draft[] {
  const canceledAt = snapshots.find(({ status }) => status === 'canceled')?.at;
  // `total_price` rises with each item that is added, and never falls.
  let total = 0;
  return snapshots.map((order, index) => {
    const { at, status, price, received, refunds } = order;
    total += Math.max(0, price - (snapshots[index - 1]?.price ?? 0));
    const standing = refunds.filter(({ failed }) => !failed);
    const returned = sum(standing.filter(({ ofExcess }) => !ofExcess));
    const current = Math.max(0, price - returned);
    const body = {
      id: Number(orderId),
      admin_graphql_api_id: `gid://shopify/Order/${orderId}`,
      test: false,
      currency,
      created_at: localTime(snapshots[0]!.at),
      updated_at: localTime(at),
      cancelled_at: status === 'canceled' ? localTime(canceledAt!) : null,
      fulfillment_status: status === 'shipped' ? 'fulfilled' : null,
      financial_status: financialStatus(order),
      total_price: decimal(total, currency),
      current_total_price: decimal(current, currency),
      total_outstanding: decimal(current - received + sum(standing), currency),
      refunds: refunds.map((refund, number) => ({
        id: number + 1,
        created_at: localTime(refund.at),
        transactions: [
          {
            id: number + 101,
            kind: 'refund',
            status: refund.failed ? 'failure' : 'success',
            amount: decimal(refund.amount, currency),
            currency,
            processed_at: localTime(refund.at),
          },
        ],
      })),
    };
    return { at, type: index === 0 ? 'orders/create' : 'orders/updated', body: () => body };
  });
}

function financialStatus(order: Snapshot): string {
  const { price, received } = order;
  const refunded = refundedOf(order);
  if (refunded > 0) return refunded < received ? 'partially_refunded' : 'refunded';
  return received >= price ? 'paid' : received > 0 ? 'partially_paid' : 'pending';
}
