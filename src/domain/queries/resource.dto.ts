import type { Type } from '@nestjs/common';
import { Input, named, NULLABLE, ResponseField } from '../../platform/http/response-fields.js';
import {
  DECIMAL,
  FLAG,
  integer,
  listOf,
  NAME,
  OBJECT,
  oneOf,
  TEXT,
  TIME,
} from '../../platform/http/schemas.js';
import { ATTENTION, type Kind, KINDS, PAYMENT_STATUSES, STATUSES } from '../kinds/kinds.js';
import { FIELDS, type Resource, shownFields } from '../kinds/resource.js';

export function titleOf(kind: Kind): string {
  return kind.charAt(0).toUpperCase() + kind.slice(1);
}

function outputs(kind: Kind): Partial<Record<keyof Resource, PropertyDecorator>> {
  const unlessOrder = { nullable: kind !== 'order' };
  return {
    id: ResponseField(TEXT, kind === 'order' ? "The merchant's own id" : "The sender's id"),
    source: ResponseField(TEXT, 'The source that told of it'),
    status: ResponseField(oneOf(STATUSES[kind]), 'Null until an event states it', unlessOrder),
    provider_status: ResponseField(TEXT, "The status in the sender's words", NULLABLE),
    customer_id: ResponseField(TEXT, "The sender's id for the customer", NULLABLE),
    amount: ResponseField(DECIMAL, "In major units, padded to the currency's digits", NULLABLE),
    currency: ResponseField(TEXT, 'ISO 4217, in upper case', NULLABLE),
    amount_paid: ResponseField(
      DECIMAL,
      'Received; on an order, less refunds and reversals',
      unlessOrder,
    ),
    amount_refunded: ResponseField(DECIMAL, 'All refunds together', NULLABLE),
    paid_at: ResponseField(TIME, 'When it was paid', NULLABLE),
    method: ResponseField(TEXT, "The payment method, in the sender's words", NULLABLE),
    order_id: ResponseField(TEXT, 'The order it pays', NULLABLE),
    invoice_id: ResponseField(TEXT, 'The invoice it pays', NULLABLE),
    subscription_id: ResponseField(TEXT, 'The subscription it bills', NULLABLE),
    payment_status: ResponseField(
      oneOf(PAYMENT_STATUSES),
      'What its payments and invoices come to',
    ),
    attention: ResponseField(listOf(oneOf(ATTENTION)), 'What a person should look at'),
    current_period_end: ResponseField(TIME, 'When the paid period ends', NULLABLE),
    cancel_at_period_end: ResponseField(FLAG, 'Whether it ends with this period', NULLABLE),
    metadata: ResponseField(OBJECT, "The sender's other fields"),
    ambiguous: ResponseField(FLAG, 'The highest events disagree, and nothing says which came last'),
    updated_at: ResponseField(TIME, "The sender's time of the highest event", NULLABLE),
    last_event_id: ResponseField(TEXT, 'The highest event', NULLABLE),
    changed_at: ResponseField(TIME, "Tangguh's time of the last change"),
    revision: ResponseField(integer(1), 'Rises with each change'),
  };
}

function shapeOf(name: string, members: [string, PropertyDecorator | undefined | false][]): Type {
  const shape = named(name, class {});
  for (const [member, decorate] of members) if (decorate) decorate(shape.prototype, member);
  return shape;
}

function perKind<Value>(make: (kind: Kind) => Value): Record<Kind, Value> {
  return Object.fromEntries(KINDS.map((kind) => [kind, make(kind)])) as Record<Kind, Value>;
}

/** How each kind is shown. */
export const RESOURCE_SHAPES = perKind((kind) => {
  const members = outputs(kind);
  return shapeOf(
    titleOf(kind),
    shownFields(kind).map((name) => [name, members[name]]),
  );
});

export const CHANGES = {
  schema: {
    type: 'object',
    additionalProperties: { type: 'array', items: {}, minItems: 2, maxItems: 2 },
    example: { status: ['open', 'paid'] },
  } as object,
};

export class ResourceQuery {
  @Input(TIME, 'The state from the events received by this time') as_of?: string;
}

export interface ResourceFilter {
  id?: string;
  source?: string;
  status?: string;
  customer_id?: string;
  order_id?: string;
  payment_status?: string;
  attention?: string;
  changed_after?: string;
  paid_after?: string;
  paid_before?: string;
}

/** The filters that apply to each kind. */
export const RESOURCE_FILTERS = perKind((kind): Type<ResourceFilter> => {
  const has = (field: keyof Resource): boolean => (FIELDS[kind] as string[]).includes(field);
  const inputs: Record<keyof ResourceFilter, PropertyDecorator | false> = {
    id: Input(TEXT, 'With this id'),
    source: kind !== 'order' && Input(NAME, 'From this source'),
    status: Input(oneOf(STATUSES[kind]), 'In this status'),
    customer_id: Input(TEXT, 'Of this customer'),
    order_id: has('order_id') && Input(TEXT, 'Of this order'),
    payment_status: has('payment_status') && Input(oneOf(PAYMENT_STATUSES), 'In this status'),
    attention: has('attention') && Input(oneOf([...ATTENTION, 'any']), 'With this flag, or any'),
    changed_after: Input(TIME, 'Changed after this time; sorts by `changed_at`'),
    paid_after: has('paid_at') && Input(TIME, 'Paid at or after this time; sorts by `paid_at`'),
    paid_before: has('paid_at') && Input(TIME, 'Paid before this time; sorts by `paid_at`'),
  };
  return shapeOf(`${titleOf(kind)}Filter`, Object.entries(inputs));
});
