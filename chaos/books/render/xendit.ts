import { decimal } from '../currencies.ts';
import { iso, type Payment, type Step } from '../history.ts';
import type { Context, Draft } from './draft.ts';

/** Xendit's callbacks for an invoice, a payment of its v2 or v3 API, or a session. */
export function xendit(payment: Payment, { orderId, currency, random }: Context): Draft[] {
  const { id, channel, openedAt, steps } = payment;
  const major = (amount: number): number => Number(decimal(amount, currency));
  const amount = major(payment.cash);
  const isInvoice = channel.name.includes('invoice');
  const hasPayment = channel.name !== 'invoice';
  const v3 = channel.name === 'session' || random.chance(0.6);
  const invoiceNamesPayment = hasPayment && random.chance(0.6);
  const reference_id = channel.name === 'session' ? `${orderId}_${id}` : orderId;

  const wrap = (at: number, event: string, data: object, created = openedAt): Draft => {
    const dated = { currency, created: iso(created), updated: iso(at), ...data };
    return {
      at,
      type: event,
      body: () => ({ event, business_id: 'b1', created: iso(at), data: dated }),
    };
  };

  const ofPayment = (at: number, event: string, status: string, name = id): Draft => {
    const shared = { payment_request_id: `pr-${id}`, reference_id, status };
    if (!v3) return wrap(at, event, { id: `py-${name}`, amount, ...shared });
    const capture = {
      capture_id: `cptr-${id}`,
      capture_amount: amount,
      capture_timestamp: iso(at),
    };
    const captures = status === 'SUCCEEDED' ? [capture] : [];
    return wrap(at, event, {
      payment_id: `py-${name}`,
      request_amount: amount,
      captures,
      ...shared,
    });
  };

  const ofInvoice = (at: number, status: string, more: object = {}): Draft => {
    const dates = { created: iso(openedAt), updated: iso(at) };
    const invoice = { id: `inv-${id}`, external_id: orderId, status, amount, currency, ...dates };
    return { at, type: `invoice ${status}`, body: () => ({ ...invoice, ...more }) };
  };

  const ofSession = (at: number, status: string, more: object = {}): Draft => {
    const session = { payment_session_id: `ps-${id}`, reference_id: orderId, session_type: 'PAY' };
    return wrap(at, `payment_session.${status.toLowerCase()}`, {
      ...session,
      status,
      amount,
      ...more,
    });
  };

  const ofRefund = ({ at, refund }: Step, status: string): Draft => {
    const data = {
      id: `rfd-${refund!.id}`,
      payment_id: `py-${id}`,
      invoice_id: isInvoice ? `inv-${id}` : null,
      reference_id: refund!.id,
      amount: major(refund!.amount),
      status,
    };
    return wrap(at, `refund.${status.toLowerCase()}`, data, refund!.at);
  };

  return steps.flatMap((step): Draft[] => {
    const { at } = step;
    switch (step.what) {
      case 'declined':
        if (channel.name !== 'payment') return [];
        return [
          ofPayment(at, v3 ? 'payment.failure' : 'payment.failed', 'FAILED', `${id}-declined`),
        ];
      case 'expired':
        if (isInvoice) return [ofInvoice(at, 'EXPIRED')];
        if (channel.name === 'session') return [ofSession(at, 'EXPIRED')];
        return [ofPayment(at, 'payment.expiry', 'EXPIRED')];
      case 'authorized':
        return [ofPayment(at, 'payment.authorization', v3 ? 'AUTHORIZED' : 'AWAITING_CAPTURE')];
      case 'voided':
        return [ofPayment(at, 'payment.expiry', 'EXPIRED')];
      case 'captured': {
        const link = { payment_id: `py-${id}` };
        const paid = { paid_amount: amount, paid_at: iso(at), ...(invoiceNamesPayment && link) };
        return [
          ...(hasPayment
            ? [ofPayment(at, v3 ? 'payment.capture' : 'payment.succeeded', 'SUCCEEDED')]
            : []),
          ...(isInvoice ? [ofInvoice(at + 2, 'PAID', paid)] : []),
          ...(channel.name === 'session' ? [ofSession(at + 2, 'COMPLETED', link)] : []),
        ];
      }
      case 'refunded':
        return [ofRefund(step, 'SUCCEEDED')];
      case 'refund failed':
        return [ofRefund(step, 'FAILED')];
      default:
        throw new Error(`Xendit cannot tell of ${step.what}`);
    }
  });
}
