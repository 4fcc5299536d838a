import { ArrayNotEmpty, IsIn, MaxLength, ValidateBy } from 'class-validator';
import { ATTENTION, type Attention, ORDER } from '../../domain/kinds/order.js';
import { EventDetail, EventSummary } from '../../ingestion/api/event.dto.js';
import {
  AmountField,
  CurrencyField,
  EnumField,
  IdField,
  ObjectField,
  RequestField,
  TimeField,
} from '../../platform/http/request-fields.js';
import { NULLABLE, REQUIRED, ResponseField } from '../../platform/http/response-fields.js';
import { listOf, oneOf, TEXT } from '../../platform/http/schemas.js';
import type { Decimal } from '../../platform/values/decimal.js';
import type { Instant } from '../../platform/values/instant.js';
import { isObject, type JsonObject, textOf } from '../../platform/values/json.js';
import { MAX_METADATA_KEYS } from '../../providers/check-statement.js';

const MAX_NOTE_LENGTH = 2000;
export const MAX_STILL_STATING = 100;

export class Noted {
  @RequestField(
    'Why, for the audit trail',
    {},
    {
      schema: { ...TEXT, maxLength: MAX_NOTE_LENGTH },
      expected: `text of at most ${MAX_NOTE_LENGTH} characters`,
      validators: (options) => [MaxLength(MAX_NOTE_LENGTH, options)],
    },
  )
  note?: string;
}

const hasFewKeys = (value: unknown): boolean =>
  !isObject(value) || Object.keys(value).length <= MAX_METADATA_KEYS;

export class OrderStatement {
  @AmountField('Its price', NULLABLE) amount?: Decimal | null;
  @CurrencyField('ISO 4217', NULLABLE) currency?: string | null;
  @EnumField('Its own status, apart from its payment', ORDER.statuses) status?: string;
  @IdField('Your id for the customer', NULLABLE) customer_id?: string | null;
  @ObjectField('Replaces all its metadata')
  @ValidateBy(
    { name: 'hasFewKeys', validator: { validate: hasFewKeys } },
    { message: `metadata must have at most ${MAX_METADATA_KEYS} keys` },
  )
  metadata?: JsonObject;
}

export class NewPayment extends Noted {
  @AmountField('What was received', { ...REQUIRED, aboveZero: true }) amount!: Decimal;
  @CurrencyField("ISO 4217; by default the order's") currency?: string;
  @IdField('How, such as `cash` or `bank_transfer`') method?: string;
  @TimeField('When; by default now') paid_at?: Instant;
}

export class NewRefund extends Noted {
  @AmountField("What went back, in the order's currency", { ...REQUIRED, aboveZero: true })
  amount!: Decimal;
  @TimeField('When; by default now') refunded_at?: Instant;
}

export class Assigning extends Noted {
  @IdField('The order that it belongs to from now on', REQUIRED) order_id!: string;
}

export class Resolving extends Noted {
  @RequestField('The flags to clear', REQUIRED, {
    schema: listOf(oneOf(ATTENTION)),
    expected: `a list of one or more of ${ATTENTION.join(', ')}`,
    normalize: (value) =>
      Array.isArray(value) ? value.map((flag) => textOf(flag)?.toLowerCase()) : undefined,
    validators: (options) => [ArrayNotEmpty(options), IsIn(ATTENTION, { ...options, each: true })],
  })
  attention!: Attention[];
}

export class VoidedEvent extends EventDetail {
  @ResponseField(
    [EventSummary],
    `The events that still state its money, oldest first and at most ${MAX_STILL_STATING}`,
  )
  still_stated_by!: EventSummary[];
}
