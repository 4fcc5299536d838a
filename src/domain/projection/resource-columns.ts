import type { FieldType } from '../kinds/descriptor.js';
import { ALL_FIELDS } from '../kinds/kinds.js';
import { RECORD_FIELDS, type Resource } from '../kinds/resource.js';

export const COLUMN_TYPES: Record<FieldType, string> = {
  text: 'text',
  id: 'text',
  orderId: 'text',
  sourceName: 'text',
  word: 'text',
  words: 'text[]',
  amount: 'numeric',
  signedAmount: 'numeric',
  currency: 'text',
  time: 'timestamptz',
  flag: 'boolean',
  counter: 'int',
  quantity: 'bigint',
  json: 'text',
  items: 'text',
};

const FIELDS = Object.entries({ ...ALL_FIELDS, ...RECORD_FIELDS });

/** The SQL type of each column of `tangguh.resources` that is a member of `Resource`. */
export const RESOURCE_COLUMNS = {
  kind: 'text',
  source: 'text',
  id: 'text',
  ...Object.fromEntries(FIELDS.map(([name, { type }]) => [name, COLUMN_TYPES[type]])),
} as Record<keyof Resource, string>;
