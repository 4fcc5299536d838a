import { Input, Output, REQUIRED } from '../../api/members.js';
import {
  COUNT,
  FLAG,
  integer,
  OBJECT,
  oneOf,
  TEXT,
  TIME,
  type ValueType,
} from '../../api/types.js';
import { ENVELOPE_VERSION } from '../../providers/envelope/index.js';
import { type JsonObject, textOf } from '../../values/json.js';

/** Both go into headers. `tangguh.publish` has the same rules. */
const EVENT_TYPE: ValueType<string> = {
  schema: { type: 'string', example: 'order.packed' },
  expected: 'a name such as order.packed, and not start with "raw."',
  read: (v) => (typeof v === 'string' ? /^(?!raw\.)\w[\w.:/-]{0,254}$/i.exec(v)?.[0] : undefined),
};
const EVENT_ID: ValueType<string> = {
  schema: { type: 'string' },
  expected: '1 to 255 ASCII characters without spaces',
  read: (value) => /^[!-~]{1,255}$/.exec(textOf(value) ?? '')?.[0],
};

export class NewMessage {
  @Input(EVENT_TYPE, "What endpoints' `event_types` are matched with", REQUIRED)
  event_type!: string;
  @Input(OBJECT, 'Sent as it is', REQUIRED) resource!: JsonObject;
  @Input(EVENT_ID, 'Makes the call safe to repeat: an id is sent only once', { nullable: true })
  event_id?: string | null;
}

export class Published {
  @Output(TEXT, 'The one that was given, or a new one') event_id!: string;
  @Output(FLAG, 'The event id was seen before, so nothing is sent') duplicate!: boolean;
  @Output(COUNT, 'The endpoints that it goes to') deliveries!: number;
}

/** The body that an endpoint is sent. Members may be added to it. */
export class OutboundEnvelope {
  @Output(TEXT, 'The same in every attempt and for every endpoint') event_id!: string;
  @Output(TEXT, 'Such as `order.paid`, `invoice.updated` or `raw.stripe.invoice.paid`')
  event_type!: string;
  @Output(oneOf([ENVELOPE_VERSION]), 'A breaking change takes a new one') event_version!: string;
  @Output(TIME, 'When the message was written') occurred_at!: string;
  @Output(integer(1), 'Counts the attempts at this endpoint') delivery_attempt!: number;
  @Output(TEXT, 'Act once per key: messages that report the same step share it')
  idempotency_key!: string;
  @Output(
    OBJECT,
    'The resource as the API shows it, with its `revision` also as `version`; or a forwarded body; or what was published',
  )
  resource!: JsonObject;
}
