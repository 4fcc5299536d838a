import { createHash } from 'node:crypto';
import { SECRET } from '../../../test/support/environment.ts';
import { decimal } from '../currencies.ts';
import { iso, type Payment, stepOf, sum } from '../history.ts';
import type { Context, Draft } from './draft.ts';

const STATUS_CODES: Record<string, string> = {
  pending: '201',
  deny: '202',
  cancel: '202',
  expire: '202',
};

const jakartaTime = (at: number): string =>
  iso(at + 7 * 3600)
    .slice(0, 19)
    .replace('T', ' ');

/** Midtrans's notifications for a card or a bank transfer. */
export function midtrans(payment: Payment, { orderId, currency }: Context): Draft[] {
  const { id, channel, cash, fee, openedAt, steps } = payment;
  const isCard = channel.name === 'card';
  const capturedAt = stepOf(payment, 'captured')?.at;
  // A transfer is settled when it is paid, and a card some time after its capture.
  const settledAt = (capturedAt ?? 0) + (isCard ? 100 : 0);
  const gross_amount = decimal(cash + fee, currency);
  const gross_amount_info = {
    original_amount: String(cash / 100),
    gross_amount: String((cash + fee) / 100),
  };

  const notify = (at: number, status: string, more: object = {}): Draft => {
    const status_code = STATUS_CODES[status] ?? '200';
    const signed = orderId + status_code + gross_amount + SECRET;
    const body = {
      transaction_id: `tx-${id}`,
      order_id: orderId,
      transaction_status: status,
      transaction_time: jakartaTime((isCard && capturedAt) || openedAt),
      payment_type: isCard ? 'credit_card' : 'bank_transfer',
      fraud_status: 'accept',
      status_code,
      gross_amount,
      currency,
      signature_key: createHash('sha512').update(signed).digest('hex'),
      ...(fee > 0 && { metadata: { extra_info: { gross_amount_info } } }),
      ...more,
    };
    return { at, type: status, body: () => body };
  };

  const settled = { settlement_time: jakartaTime(settledAt) };
  const returns: { at: number; amount: number }[] = [];
  const drafts = steps.flatMap(({ at, what, amount }): Draft[] => {
    switch (what) {
      case 'declined':
        return [
          notify(at, 'deny', {
            transaction_id: `tx-${id}-declined`,
            transaction_time: jakartaTime(at),
          }),
        ];
      case 'expired':
        return [notify(at, 'expire')];
      case 'voided':
        return [notify(at, 'cancel')];
      case 'captured':
        return [
          ...(isCard ? [notify(at, 'capture')] : []),
          ...(stepOf(payment, 'voided') ? [] : [notify(settledAt, 'settlement', settled)]),
        ];
      case 'reversed by the bank':
        return [notify(at, 'deny')];
      case 'refunded':
      case 'charged back': {
        // The fee goes back with the last of the money. Refunds and chargebacks share one list.
        const whole = sum(returns) + amount === cash;
        returns.push({ at, amount: amount + (whole ? fee : 0) });
        const refunds = returns.map((each, index) => ({
          refund_chargeback_id: index + 1,
          refund_amount: decimal(each.amount, currency),
          created_at: jakartaTime(each.at),
        }));
        const status = (whole ? '' : 'partial_') + (what === 'refunded' ? 'refund' : 'chargeback');
        return [
          notify(at, status, {
            ...settled,
            refund_amount: decimal(sum(returns), currency),
            refunds,
          }),
        ];
      }
      default:
        throw new Error(`Midtrans cannot tell of ${what}`);
    }
  });
  return isCard ? drafts : [notify(openedAt, 'pending'), ...drafts];
}
