import { Matches } from 'class-validator';
import { type Mode, MODES } from '../../domain/kinds/mode.js';
import { ObjectField, RequestField } from '../../platform/http/request-fields.js';
import { NULLABLE, REQUIRED, ResponseField } from '../../platform/http/response-fields.js';
import {
  COUNT,
  FLAG,
  integer,
  OBJECT,
  oneOf,
  type Schema,
  TEXT,
  TIME,
} from '../../platform/http/schemas.js';
import { ENVELOPE_VERSION } from '../../platform/signatures/envelope.js';
import { type JsonObject, textOf } from '../../platform/values/json.js';

// The type and the id go into headers, so both are plain ASCII. `tangguh.publish` has the same rules.
export class NewMessage {
  @RequestField("What endpoints' `event_types` are matched with", REQUIRED, {
    schema: { type: 'string', example: 'order.packed' },
    expected: 'a name such as order.packed, and not start with "raw."',
    validators: (options) => [Matches(/^(?!raw\.)\w[\w.:/-]{0,254}$/i, options)],
  })
  event_type!: string;

  @ObjectField('Sent as it is', REQUIRED) resource!: JsonObject;

  @RequestField('Makes the call safe to repeat: an id is sent only once', NULLABLE, {
    schema: TEXT,
    expected: '1 to 255 ASCII characters without spaces',
    normalize: textOf,
    validators: (options) => [Matches(/^[!-~]{1,255}$/, options)],
  })
  event_id?: string | null;
}

export class Published {
  @ResponseField(TEXT, 'The one that was given, or a new one') event_id!: string;
  @ResponseField(FLAG, 'The event id was seen before, so nothing is sent') duplicate!: boolean;
  @ResponseField(COUNT, 'The endpoints that it goes to') deliveries!: number;
}

const CAUSE: Schema = {
  type: 'object',
  properties: { source: { type: 'string' }, event_id: { type: 'string' } },
  required: ['source', 'event_id'],
};

/** The body that an endpoint is sent. Members may be added to it. */
export class OutboundEnvelope {
  @ResponseField(TEXT, 'The same in every attempt and for every endpoint') event_id!: string;
  @ResponseField(TEXT, 'Such as `order.paid`, `invoice.updated` or `raw.stripe.invoice.paid`')
  event_type!: string;
  @ResponseField(oneOf([ENVELOPE_VERSION]), 'A breaking change takes a new one')
  event_version!: string;
  @ResponseField(TIME, 'When the message was written') occurred_at!: string;
  @ResponseField(integer(1), 'Counts the attempts at this endpoint') delivery_attempt!: number;
  @ResponseField(TEXT, 'Act once per key: messages that report the same step share it')
  idempotency_key!: string;
  @ResponseField(
    OBJECT,
    'The resource as the API shows it, with its `revision` also as `version`; or a forwarded body; or what was published',
  )
  resource!: JsonObject;
  @ResponseField(
    OBJECT,
    'The old values of the fields that changed; null if it tells of no change',
    NULLABLE,
  )
  previous!: JsonObject | null;
  @ResponseField(
    CAUSE,
    'The event that led to it; null if it comes of a repair, or was published',
    NULLABLE,
  )
  cause!: { source: string; event_id: string } | null;
  @ResponseField(oneOf(MODES), 'Whether it is about real money; null if it was published', NULLABLE)
  mode!: Mode | null;
}
