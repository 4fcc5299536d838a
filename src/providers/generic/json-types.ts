import type { FieldType } from '../../domain/kinds/descriptor.js';
import { isDecimalText } from '../../platform/values/decimal.js';
import { readInstant } from '../../platform/values/instant.js';
import { isObject, type Json, RawJson, textOf } from '../../platform/values/json.js';
import { ITEMS_EXPECTED, readStatedItems } from '../stated-items.js';

/** A JSON type that a member of a generic body must have. */
export interface JsonType {
  /** As JSON Schema names them, for the API reference. */
  types: string[];
  expected: string;
  fits(value: Json | undefined): boolean;
}

const isNumber = (value: unknown): boolean => typeof value === 'number' || value instanceof RawJson;
const isInteger = (value: Json | undefined): boolean =>
  isNumber(value) && /^-?\d+(\.0+)?$/.test(textOf(value) ?? '');

export const JSON_TYPES = {
  text: { types: ['string'], expected: 'text', fits: (value) => typeof value === 'string' },
  name: {
    types: ['string'],
    expected: 'text that is not empty',
    fits: (v) => typeof v === 'string' && v !== '',
  },
  id: {
    types: ['string', 'integer'],
    expected: 'text or an integer',
    fits: (value) => (typeof value === 'string' && value !== '') || isInteger(value),
  },
  reference: {
    types: ['string', 'integer'],
    expected: 'text or an integer',
    fits: (v) => typeof v === 'string' || isInteger(v),
  },
  integer: { types: ['integer'], expected: 'an integer', fits: isInteger },
  number: { types: ['number'], expected: 'a number', fits: isNumber },
  decimal: {
    types: ['number', 'string'],
    expected: 'a number',
    fits: (value) => isDecimalText(textOf(value)?.trim() ?? ''),
  },
  flag: {
    types: ['boolean'],
    expected: 'true or false',
    fits: (value) => typeof value === 'boolean',
  },
  items: {
    types: ['array'],
    expected: ITEMS_EXPECTED,
    // A list whose objects name nothing is some other list.
    fits: (value) =>
      readStatedItems(value)?.every(
        (item) => item.product_id ?? item.price_id ?? item.lookup_key,
      ) ?? false,
  },
  object: { types: ['object'], expected: 'an object', fits: isObject },
  time: {
    types: ['string', 'number'],
    expected: 'a time in ISO 8601 with an offset, or in Unix seconds',
    fits: (value) => readInstant(textOf(value)?.trim() ?? '') !== undefined,
  },
} satisfies Record<string, JsonType>;

const FIELD_JSON_TYPES: Partial<Record<FieldType, JsonType>> = {
  id: JSON_TYPES.reference,
  orderId: JSON_TYPES.reference,
  time: JSON_TYPES.time,
  flag: JSON_TYPES.flag,
  items: JSON_TYPES.items,
};

/** How a field other than an amount is written. */
export function jsonTypeOf(type: FieldType): JsonType {
  return FIELD_JSON_TYPES[type] ?? JSON_TYPES.text;
}
