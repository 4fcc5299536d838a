import { iso, type Payment, stepOf } from '../history.ts';
import type { Context, Draft } from './draft.ts';

/** Paddle's events for a transaction and its adjustments. */
export function paddle(payment: Payment, { orderId, currency, random }: Context): Draft[] {
  const { id, cash, balance, coupon, openedAt, subscription, steps } = payment;
  const common = {
    currency_code: currency,
    customer_id: `ctm_${orderId}`,
    subscription_id: subscription ? `sub_${subscription.id}` : null,
  };

  const event = (at: number, type: string, data: object): Draft => {
    const rest = {
      event_type: type,
      occurred_at: iso(at),
      data: { ...common, updated_at: iso(at), ...data },
    };
    return {
      at,
      type,
      body: (event_id) => ({ event_id, notification_id: `ntf_${event_id}`, ...rest }),
    };
  };

  const transaction = (at: number, word: string, status: string, more: object = {}): Draft => {
    const paid = status === 'paid' || status === 'completed';
    const capturedAt = paid && cash > 0 && stepOf(payment, 'captured')!.at;
    const totals = {
      subtotal: String(cash + balance + coupon),
      discount: String(coupon),
      tax: '0',
      total: String(cash + balance),
      credit: String(balance),
      grand_total: String(cash),
      balance: String(paid ? 0 : cash),
      currency_code: currency,
    };
    return event(at, `transaction.${word}`, {
      id: `txn_${id}`,
      status,
      origin: subscription?.renewal || subscription?.trial ? 'subscription_recurring' : 'web',
      custom_data: { order_id: orderId },
      created_at: iso(openedAt),
      details: { totals },
      payments: capturedAt
        ? [{ amount: String(cash), status: 'captured', captured_at: iso(capturedAt) }]
        : [],
      ...more,
    });
  };

  const adjustment = (
    at: number,
    name: string,
    action: string,
    status: string,
    total: number,
    created = at,
  ) =>
    event(at, created === at ? 'adjustment.created' : 'adjustment.updated', {
      id: `adj_${name}`,
      transaction_id: `txn_${id}`,
      action,
      status,
      totals: { total: String(total), currency_code: currency },
      created_at: iso(created),
    });

  const drafts = steps.flatMap(({ at, what, amount, refund }): Draft[] => {
    switch (what) {
      case 'declined':
        return [transaction(at, 'payment_failed', 'ready')];
      case 'expired':
        return [transaction(at, 'canceled', 'canceled')];
      case 'captured':
        return [transaction(at, 'paid', 'paid'), transaction(at + 2, 'completed', 'completed')];
      case 'refunded':
        return [
          adjustment(at - 60, refund!.id, 'refund', 'pending_approval', amount),
          adjustment(at, refund!.id, 'refund', 'approved', amount, at - 60),
        ];
      case 'charged back':
        return [adjustment(at, id, 'chargeback', 'approved', amount)];
      case 'chargeback overturned': {
        const lostAt = stepOf(payment, 'charged back')!.at;
        const reversal = adjustment(at, `${id}_reverse`, 'chargeback_reverse', 'approved', amount);
        const first = adjustment(at, id, 'chargeback', 'reversed', amount, lostAt);
        return random.pick([[reversal], [reversal, first]]);
      }
      default:
        throw new Error(`Paddle cannot tell of ${what}`);
    }
  });

  const free = {
    subtotal: '0',
    discount: '0',
    tax: '0',
    total: '0',
    credit: '0',
    grand_total: '0',
  };
  const trial = { id: `txn_${id}trial`, origin: 'web', details: { totals: free }, payments: [] };
  const startsWithTrial = subscription?.trial && !subscription.renewal;
  return [
    ...(startsWithTrial ? [transaction(openedAt - 60, 'completed', 'completed', trial)] : []),
    transaction(openedAt, 'ready', 'ready'),
    ...drafts,
  ];
}
