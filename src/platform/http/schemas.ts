import type { ApiPropertyOptions } from '@nestjs/swagger';
import { readInstant } from '../values/instant.js';
import { isObject, type Json, textOf } from '../values/json.js';
import { MAX_ID_LENGTH, storedId } from '../values/text.js';

/** One type of value in the API: how it is documented, and how it is read from a query or a body. */
export interface ValueType<Value = unknown> {
  schema: ApiPropertyOptions;
  expected: string;
  /** Gives `undefined` for a value that is not of this type. */
  read(value: Json): Value | undefined;
}

/** Room for an id of the greatest length whose every character had to be escaped. */
const LONGEST_TEXT = 6 * MAX_ID_LENGTH;

export const TEXT: ValueType<string> = {
  schema: { type: 'string' },
  expected: `text of 1 to ${MAX_ID_LENGTH} characters`,
  read(value) {
    const text = textOf(value);
    return text && text.length <= LONGEST_TEXT ? storedId(text) : undefined;
  },
};

/** A source's name, in any letter case. */
export const NAME: ValueType<string> = { ...TEXT, read: (v) => TEXT.read(v)?.toLowerCase() };

export const TIME: ValueType<string> = {
  schema: { type: 'string', format: 'date-time' },
  expected: 'a time such as 2025-08-20T10:15:00Z, a date, or Unix seconds',
  read(value) {
    const text = textOf(value)?.trim() ?? '';
    if (/^\d{4}-\d\d-\d\d$/.test(text)) return readInstant(`${text}T00:00:00Z`);
    // In a query string, an offset's unescaped plus sign arrives as a space.
    return readInstant(text) ?? readInstant(text.replace(/ (\d\d:?\d\d)$/, '+$1'));
  },
};

export const FLAG: ValueType<boolean> = {
  schema: { type: 'boolean' },
  expected: 'true or false',
  read(value) {
    const text = typeof value === 'string' ? value.toLowerCase() : value;
    return text === true || text === 'true'
      ? true
      : text === false || text === 'false'
        ? false
        : undefined;
  },
};

export const OBJECT: ValueType<Json> = {
  schema: { type: 'object', additionalProperties: true },
  expected: 'an object',
  read: (value) => (isObject(value) ? value : undefined),
};

export const DECIMAL: Pick<ValueType, 'schema'> = {
  schema: { type: 'string', pattern: '^\\d+(\\.\\d+)?$', example: '150000.00' },
};

export const NUMBER: Pick<ValueType, 'schema'> = { schema: { type: 'number' } };

export function integer(minimum = 0, maximum = Number.MAX_SAFE_INTEGER): ValueType<number> {
  return {
    schema: { type: 'integer', minimum, maximum },
    expected: `a whole number from ${minimum} to ${maximum}`,
    read(value) {
      const number = /^\d+$/.test(textOf(value) ?? '') ? Number(textOf(value)) : NaN;
      return number >= minimum && number <= maximum ? number : undefined;
    },
  };
}

export const COUNT = integer();

export function countsPer(statuses: readonly string[]): Pick<ValueType, 'schema'> {
  const properties = Object.fromEntries(statuses.map((status) => [status, COUNT.schema]));
  return { schema: { type: 'object', properties, selfRequired: true } as object };
}

export function oneOf<Word extends string>(words: readonly Word[]): ValueType<Word> {
  return {
    schema: { type: 'string', enum: [...words] },
    expected: `one of ${words.join(', ')}`,
    read: (value) => words.find((word) => word === textOf(value)?.toLowerCase()),
  };
}

export function listOf<Value>(item: ValueType<Value>, most = 100): ValueType<Value[]> {
  return {
    schema: { type: 'array', items: item.schema as object },
    expected: `a list of at most ${most} entries, each ${item.expected}`,
    read(value) {
      if (!Array.isArray(value) || value.length > most) return undefined;
      const items = value.map((entry) => item.read(entry));
      return items.every((entry) => entry !== undefined) ? items : undefined;
    },
  };
}
