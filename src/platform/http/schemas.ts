import type { ApiPropertyOptions } from '@nestjs/swagger';

/** How OpenAPI describes one value. */
export type Schema = ApiPropertyOptions;

export const TEXT: Schema = { type: 'string' };
export const TIME: Schema = { type: 'string', format: 'date-time' };
export const DATE: Schema = { type: 'string', format: 'date' };
export const FLAG: Schema = { type: 'boolean' };
export const NUMBER: Schema = { type: 'number' };
export const COUNT: Schema = integer();
export const OBJECT: Schema = { type: 'object', additionalProperties: true };
export const DECIMAL: Schema = {
  type: 'string',
  pattern: '^\\d+(\\.\\d+)?$',
  example: '150000.00',
};

export function integer(minimum = 0, maximum = Number.MAX_SAFE_INTEGER): Schema {
  return { type: 'integer', minimum, maximum };
}

export function oneOf(words: readonly string[]): Schema {
  return { type: 'string', enum: [...words] };
}

export function listOf(items: Schema): Schema {
  return { type: 'array', items: items as object };
}

/** An object with any names, whose values are all of one type. */
export function mapOf(values: Schema): Schema {
  return { type: 'object', additionalProperties: values as object };
}

export function countsPer(statuses: readonly string[]): Schema {
  const properties = Object.fromEntries(statuses.map((status) => [status, COUNT]));
  return { type: 'object', properties, required: [...statuses] } as Schema;
}
