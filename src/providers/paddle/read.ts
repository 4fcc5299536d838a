import { currencyDigits } from '../../platform/values/currency.js';
import { sum } from '../../platform/values/decimal.js';
import {
  isObject,
  type Json,
  type JsonObject,
  objectOf,
  objectsOf,
  textOf,
} from '../../platform/values/json.js';
import { decimalOf, fromMinorUnits, totalOf } from '../minor-units.js';
import type { Payload } from '../payload.js';
import type { Report, SourceOptions, StatedFields, Statement } from '../provider.js';
import { statusIn, wordOf } from '../status-words.js';

export const ENTITIES = ['subscription', 'transaction', 'adjustment'] as const;
export type Entity = (typeof ENTITIES)[number];

const ID_PREFIXES = new Map<string | undefined, Entity>([
  ['sub_', 'subscription'],
  ['txn_', 'transaction'],
  ['adj_', 'adjustment'],
]);

const TRANSACTION_STATUSES = {
  ready: 'draft',
  billed: 'open',
  completed: 'paid',
  canceled: 'void',
};

/**
 * Credits are left out because they move no money. Reversals are left out because Paddle reports
 * each twice: it creates a reversing adjustment, and marks the original `reversed`. Only the latter
 * is counted.
 */
const ACTIONS_THAT_RETURN_MONEY = ['refund', 'chargeback', 'chargeback_warning'];

const ADJUSTMENT_STATUSES = {
  pending_approval: 'pending',
  approved: 'succeeded',
  rejected: 'failed',
  reversed: 'canceled',
};

export function paddleDigits(currency: string | undefined): number {
  return currencyDigits(currency?.trim().toUpperCase() ?? '') ?? 2;
}

/** The entity that an event type is about, if it is one that is projected. */
export function entityOf(eventType: Json | undefined): Entity | undefined {
  const [entity] = wordOf(eventType).split('.');
  return ENTITIES.find((known) => known === entity);
}

/**
 * An import may hold bare entities, which are wrapped in an event here. The id's prefix gives the
 * type, and the entity's own timestamps give the time.
 */
export function eventOf(payload: Payload): JsonObject {
  const body = payload.object();
  const entity = ID_PREFIXES.get(textOf(body.id)?.slice(0, 4));
  if (!entity || 'event_type' in body) return body;
  const event_type = `${entity}.imported`;
  return { event_type, occurred_at: body.updated_at ?? body.created_at, data: body };
}

function transactionFields(transaction: JsonObject, digits: number): StatedFields {
  const status = statusIn(TRANSACTION_STATUSES, transaction.status);
  const total = objectOf(objectOf(transaction.details).totals).grand_total;
  const captured = objectsOf(transaction.payments).filter((p) => wordOf(p.status) === 'captured');
  const received = sum(captured.map((payment) => decimalOf(payment.amount)));
  const custom = transaction.custom_data;
  return {
    status,
    amount: fromMinorUnits(total, digits),
    amount_paid: fromMinorUnits(status === 'paid' ? (total ?? received) : received, digits),
    // Payments are listed newest first.
    paid_at: status === 'paid' ? captured[0]?.captured_at : null,
    subscription_id: transaction.subscription_id,
    order_id: custom === undefined ? undefined : (objectOf(custom).order_id ?? null),
  };
}

function subscriptionFields(subscription: JsonObject, digits: number): StatedFields {
  const { current_billing_period: period, scheduled_change: change } = subscription;
  const lines = objectsOf(subscription.items)
    .filter((item) => item.recurring !== false)
    .map(({ price, quantity }) => {
      const { amount, currency_code } = objectOf(objectOf(price).unit_price);
      // Paddle converts or overrides a price in another currency, and does not send the result.
      return { unit: currency_code === subscription.currency_code ? amount : null, quantity };
    });
  return {
    status: statusIn({}, subscription.status),
    amount: lines.length === 0 ? undefined : fromMinorUnits(totalOf(lines), digits),
    current_period_end: period && objectOf(period).ends_at,
    cancel_at_period_end: change === undefined ? change : objectOf(change).action === 'cancel',
  };
}

function readAdjustment(
  adjustment: JsonObject,
  digits: number,
  when: Pick<Statement, 'time' | 'fetched'>,
): Report {
  const subject = { kind: 'invoice', id: adjustment.transaction_id } as const;
  const action = wordOf(adjustment.action);
  if (!ACTIONS_THAT_RETURN_MONEY.includes(action)) {
    return { subject, ignored: 'unknown_type', details: `this ${action} adjustment is no refund` };
  }
  const fields = {
    status: statusIn(ADJUSTMENT_STATUSES, adjustment.status),
    amount: fromMinorUnits(objectOf(adjustment.totals).total, digits),
    currency: adjustment.currency_code,
  };
  return {
    subject,
    statements: [{ ...when, part: { role: 'refund', id: adjustment.id }, fields }],
  };
}

export function readPaddleEvent(event: JsonObject, options: SourceOptions): Report {
  if (textOf(event.event_id)?.startsWith('ntfsimevt_')) {
    return { ignored: 'provider_test', details: "this event is from Paddle's simulator" };
  }
  const type = textOf(event.event_type);
  if (type === undefined) return { quarantined: 'unreadable', details: 'event_type is missing' };
  const entity = entityOf(type);
  if (!entity) {
    return {
      ignored: 'unknown_type',
      details: `${type} is about no transaction, adjustment or subscription`,
    };
  }

  const data = objectOf(event.data);
  const digits = paddleDigits(textOf(data.currency_code) ?? options.currency);
  const when = { time: event.occurred_at, fetched: type.endsWith('.fetched') };
  if (entity === 'adjustment') return readAdjustment(data, digits, when);
  const custom = data.custom_data;
  const fields = {
    ...(entity === 'transaction' ? transactionFields : subscriptionFields)(data, digits),
    provider_status: data.status,
    customer_id: data.customer_id,
    currency: data.currency_code,
  };
  const metadata = custom === null || isObject(custom) ? objectOf(custom) : undefined;
  return {
    subject: { kind: entity === 'transaction' ? 'invoice' : entity, id: data.id },
    statements: [{ ...when, fields, metadata }],
  };
}
