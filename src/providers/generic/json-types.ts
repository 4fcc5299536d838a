import { isDecimalText } from '../../platform/values/decimal.js';
import { readInstant } from '../../platform/values/instant.js';
import { isObject, type Json, RawJson, textOf } from '../../platform/values/json.js';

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
  object: { types: ['object'], expected: 'an object', fits: isObject },
  time: {
    types: ['string', 'number'],
    expected: 'a time in ISO 8601 with an offset, or in Unix seconds',
    fits: (value) => readInstant(textOf(value)?.trim() ?? '') !== undefined,
  },
} satisfies Record<string, JsonType>;
