import {
  isObject,
  type Json,
  type JsonObject,
  objectOf,
  textOf,
} from '../../platform/values/json.js';
import { fromMinorUnits } from '../minor-units.js';

const ZERO_DIGITS = 'BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF';
const THREE_DIGITS = 'BHD JOD KWD OMR TND';
const DIGITS = new Map<string, number>([
  ...ZERO_DIGITS.split(' ').map((code): [string, number] => [code, 0]),
  ...THREE_DIGITS.split(' ').map((code): [string, number] => [code, 3]),
]);

/** Stripe's number of decimals, which differs from ISO 4217: ISK and UGX have two, MGA has none. */
export function stripeDigits(currency: string | undefined): number {
  return DIGITS.get(currency?.trim().toUpperCase() ?? '') ?? 2;
}

/** Turns one of an object's amounts into major units. */
export type ToMajorUnits = (minor: Json | undefined) => Json | undefined;

/** What is known from the event, besides the object that it carries. */
export interface EventContext {
  type: string;
  time: Json | undefined;
  apiVersion: string | undefined;
  /** The object is the answer to a lookup, so `time` is only when it was asked for. */
  fetched: boolean;
  /** The values that the event replaced, if it lists them. */
  previous: JsonObject | undefined;
  money: ToMajorUnits;
}

export function majorUnitsIn(currency: string | undefined): ToMajorUnits {
  const digits = stripeDigits(currency);
  return (minor) => fromMinorUnits(minor, digits);
}

/** A reference is an id, or the whole object where it was expanded. */
export function idOf(reference: Json | undefined): Json | undefined {
  return isObject(reference) ? reference.id : reference;
}

/** The payment that an object refers to: its PaymentIntent, or else its charge. */
export function paymentIdOf(object: JsonObject): Json | undefined {
  const { charge } = object;
  return idOf(object.payment_intent) ?? idOf(objectOf(charge).payment_intent) ?? idOf(charge);
}

export function metadataOf(object: JsonObject): JsonObject | undefined {
  return isObject(object.metadata) ? object.metadata : undefined;
}

/** Stripe always sends all of the metadata, so a missing `order_id` means that it was removed. */
export function orderIdOf(object: JsonObject): Json | undefined {
  return isObject(object.metadata) ? (object.metadata.order_id ?? null) : undefined;
}

/** The object as it was before an event. It inherits from the object, so that nothing is copied. */
export function withPrevious(object: JsonObject, previous: JsonObject): JsonObject {
  const before = Object.create(object) as JsonObject;
  for (const [name, value] of Object.entries(previous)) {
    const now = object[name];
    if (name === '__proto__') continue;
    if (name === 'metadata' && isObject(value)) before[name] = metadataBefore(objectOf(now), value);
    else before[name] = isObject(value) && isObject(now) ? withPrevious(now, value) : value;
  }
  return before;
}

/** `previous_attributes` lists only the keys that changed, with `null` for a key that was added. */
function metadataBefore(now: JsonObject, changed: JsonObject): JsonObject {
  const entries = Object.entries({ ...now, ...changed });
  return Object.fromEntries(entries.filter(([, value]) => textOf(value) !== undefined));
}
