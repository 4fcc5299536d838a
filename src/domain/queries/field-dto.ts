import type { Type } from '@nestjs/common';
import { named, ResponseField } from '../../platform/http/response-fields.js';
import {
  DECIMAL,
  FLAG,
  integer,
  listOf,
  OBJECT,
  oneOf,
  type Schema,
  TEXT,
  TIME,
} from '../../platform/http/schemas.js';
import type { Field, FieldType } from '../kinds/descriptor.js';
import { ITEM_FIELDS } from '../kinds/items.js';

/** A class whose members have the given decorators, as if it had been written out. */
export function dtoOf(name: string, members: Iterable<[string, PropertyDecorator]>): Type {
  const dto = named(name, class {});
  for (const [member, decorate] of members) decorate(dto.prototype, member);
  return dto;
}

/** The response DTO that has these fields. */
export function responseDtoOf(name: string, fields: Iterable<[string, Field]>): Type {
  return dtoOf(
    name,
    [...fields].map(([member, field]) => [
      member,
      ResponseField(schemaOf(field), field.description, { nullable: !field.neverNull }),
    ]),
  );
}

const ITEM_DTO = responseDtoOf('SubscriptionItem', Object.entries(ITEM_FIELDS));

function schemaOf({ type, values = [] }: Field): Schema | [Type] {
  if (type === 'items') return [ITEM_DTO];
  const schemas: Record<Exclude<FieldType, 'items'>, Schema> = {
    text: TEXT,
    id: TEXT,
    orderId: TEXT,
    sourceName: TEXT,
    word: oneOf(values),
    words: listOf(oneOf(values)),
    amount: DECIMAL,
    signedAmount: { ...DECIMAL, pattern: '^-?\\d+(\\.\\d+)?$' },
    currency: TEXT,
    time: TIME,
    flag: FLAG,
    counter: integer(1),
    quantity: integer(),
    json: OBJECT,
  };
  return schemas[type];
}
