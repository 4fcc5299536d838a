import { sum } from '../../platform/values/decimal.js';
import {
  isObject,
  type JsonObject,
  objectOf,
  objectsOf,
  textOf,
} from '../../platform/values/json.js';
import { decimalOf } from '../minor-units.js';
import type { Payload } from '../payload.js';
import type { Report, SourceOptions, Statement, Subject } from '../provider.js';
import type { LookupTarget } from '../reading.js';
import { statusIn, wordOf } from '../status-words.js';
import { type Callback, callbackOf } from './callback.js';

/**
 * "Test and save" in Xendit's dashboard posts this invoice with the real token. Only its id shows
 * that it is a test.
 */
const TEST_INVOICE_ID = '579c8d61f23fa4ca35e52da4';

/**
 * From lowest to highest. `paid` is above `expired`, because an expired invoice can be paid late.
 */
const INVOICE_STAGES = ['pending', 'expired', 'paid', 'settled'];

const PAYMENT_STATUSES = {
  requires_action: 'pending',
  accepting_payments: 'pending',
  unknown: 'pending',
  awaiting_capture: 'authorized',
  cancelled: 'canceled',
  voided: 'canceled',
};

function invoiceStatement(invoice: JsonObject): Statement {
  const status = statusIn({ pending: 'open', settled: 'paid' }, invoice.status);
  return {
    version: INVOICE_STAGES.indexOf(wordOf(invoice.status)) + 1,
    fields: {
      status,
      order_id: invoice.external_id,
      customer_id: invoice.customer_id ?? objectOf(invoice.customer).customer_id,
      amount: invoice.amount,
      amount_paid: status === 'paid' ? (invoice.paid_amount ?? invoice.amount) : 0,
      paid_at: invoice.paid_at,
    },
  };
}

function paymentStatement(payment: JsonObject): Statement {
  const status = statusIn(PAYMENT_STATUSES, payment.status);
  const succeeded = status === 'succeeded';
  const captures = succeeded ? objectsOf(payment.captures) : [];
  const captured = captures.map((capture) => decimalOf(capture.capture_amount));
  const hasCapturedAmounts = captured.length > 0 && !captured.includes(undefined);
  return {
    // An expiry can be sent at the same time as the payment, so only a void may override a success.
    version: succeeded || wordOf(payment.status) === 'voided' ? 2 : 1,
    fields: {
      status,
      order_id: payment.reference_id,
      customer_id: payment.customer_id,
      amount: hasCapturedAmounts ? sum(captured) : (payment.amount ?? payment.request_amount),
      paid_at: succeeded ? (captures.at(-1)?.capture_timestamp ?? payment.updated) : null,
      method: objectOf(payment.payment_method).type ?? payment.channel_code,
    },
  };
}

function refundStatement(refund: JsonObject): Statement {
  return {
    part: { role: 'refund', id: refund.id },
    fields: { status: statusIn(PAYMENT_STATUSES, refund.status), amount: refund.amount },
  };
}

const STATEMENTS = {
  invoice: invoiceStatement,
  payment: paymentStatement,
  refund: refundStatement,
};

function subjectOf({ about, id, data }: Callback): Subject {
  if (about === 'invoice') return { kind: 'invoice', id, orderId: data.external_id };
  if (about === 'payment') return { kind: 'payment', id, orderId: data.reference_id };
  // No callback links an invoice's payment to the order, so its refund is attached to the invoice.
  if (data.invoice_id) return { kind: 'invoice', id: data.invoice_id };
  return { kind: 'payment', id: data.payment_id };
}

/** Payments of the older API can be fetched only by way of their request. */
function targetOf({ about = 'payment', id, data }: Callback): LookupTarget {
  const request = about === 'payment' && !data.payment_id && textOf(data.payment_request_id);
  return request ? { type: 'payment_request', id: request } : { type: about, id: textOf(id) ?? '' };
}

export function readCallback(payload: Payload, { confirm }: SourceOptions): Report {
  const callback = callbackOf(payload);
  const { about, data, type = 'this' } = callback;
  if (!about) {
    const details = `${type} callback is about no invoice, payment or refund`;
    return { ignored: 'unknown_type', details };
  }
  if (about === 'invoice' && data.id === TEST_INVOICE_ID) {
    return { ignored: 'provider_test', details: 'the Xendit dashboard is testing the URL' };
  }
  const subject = subjectOf(callback);
  if (confirm && payload.origin === 'webhook') return { subject, lookup: targetOf(callback) };
  if (about === 'refund' && subject.id == null) {
    const details = 'the refund has no payment_id; with an API_KEY its payment is looked up';
    return { quarantined: 'unreadable', details };
  }

  const statement = STATEMENTS[about](data);
  statement.time = data.updated;
  statement.fetched = payload.origin === 'lookup';
  statement.fields.provider_status = data.status;
  statement.fields.currency = data.currency ?? undefined;
  if (about !== 'refund' && isObject(data.metadata)) statement.metadata = data.metadata;
  return { subject, statements: [statement] };
}
