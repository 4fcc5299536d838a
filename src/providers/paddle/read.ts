import { currencyDigits } from '../../platform/values/currency.js';
import { compareInstants, readInstant } from '../../platform/values/instant.js';
import {
  isObject,
  type Json,
  type JsonObject,
  objectOf,
  objectsOf,
  textOf,
} from '../../platform/values/json.js';
import { fromMinorUnits, totalOf } from '../minor-units.js';
import type { Payload } from '../payload.js';
import type { Report, SourceOptions, StatedFields } from '../provider.js';
import { statusIn, wordOf } from '../status-words.js';
import { checkoutFields } from '../user-id.js';
import { readAdjustment } from './adjustment.js';
import { transactionFields } from './transaction.js';

export const ENTITIES = ['subscription', 'transaction', 'adjustment'] as const;
export type Entity = (typeof ENTITIES)[number];

const ID_PREFIXES = new Map<string | undefined, Entity>([
  ['sub_', 'subscription'],
  ['txn_', 'transaction'],
  ['adj_', 'adjustment'],
]);

/**
 * The events that are sent because a status has just been reached. Of the `updated` events that is true
 * only for an adjustment, in which nothing else can change.
 */
const NEWS =
  /^adjustment\.updated$|\.(created|ready|billed|paid|completed|past_due|canceled|trialing|activated|paused|resumed)$/;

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

function subscriptionFields(subscription: JsonObject, digits: number): StatedFields {
  const { current_billing_period: period, scheduled_change: change } = subscription;
  const items = objectsOf(subscription.items).filter((item) => item.recurring !== false);
  const lines = items.map(({ price, quantity }) => {
    const { amount, currency_code } = objectOf(objectOf(price).unit_price);
    // Paddle converts or overrides a price in another currency, and does not send the result.
    return { unit: currency_code === subscription.currency_code ? amount : null, quantity };
  });
  const status = statusIn({}, subscription.status);
  const { action, effective_at } = objectOf(change);
  return {
    status,
    amount: lines.length === 0 ? undefined : fromMinorUnits(totalOf(lines), digits),
    current_period_end: period && objectOf(period).ends_at,
    cancel_at_period_end: change === undefined ? change : action === 'cancel',
    items: subscription.items === undefined ? undefined : items.map(itemOf),
    current_period_start: period && objectOf(period).starts_at,
    trial_end: trialEnd(items),
    cancel_at: change && (action === 'cancel' ? effective_at : null),
    ended_at: subscription.canceled_at,
    collection_paused: status === undefined ? undefined : status === 'paused',
  };
}

function itemOf({ price, product, quantity }: JsonObject): JsonObject {
  const { id, product_id } = objectOf(price);
  return { product_id: product_id ?? objectOf(product).id, price_id: id, quantity };
}

/** Each item has its own trial. An event after the trial may have none, and then leaves the date as it is. */
function trialEnd(items: JsonObject[]): Json | undefined {
  const ends = items.flatMap(
    ({ trial_dates }) => readInstant(textOf(objectOf(trial_dates).ends_at) ?? '') ?? [],
  );
  return ends.sort(compareInstants).at(-1);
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
  const when = {
    time: event.occurred_at,
    fetched: type.endsWith('.fetched'),
    news: NEWS.test(type),
  };
  if (entity === 'adjustment') return readAdjustment(data, digits, when);
  const custom = data.custom_data;
  const fields: StatedFields = {
    ...(entity === 'transaction'
      ? transactionFields(data, digits, when.fetched)
      : subscriptionFields(data, digits)),
    provider_status: data.status,
    customer_id: data.customer_id,
    currency: data.currency_code,
  };
  const metadata = custom === null || isObject(custom) ? objectOf(custom) : undefined;
  // A subscription's later transactions only repeat its own `custom_data`.
  if (entity === 'transaction' && !fields.renewal) {
    Object.assign(fields, checkoutFields(data.subscription_id, metadata, options));
  }
  return {
    subject: { kind: entity === 'transaction' ? 'invoice' : entity, id: data.id },
    statements: [{ ...when, fields, metadata }],
  };
}
