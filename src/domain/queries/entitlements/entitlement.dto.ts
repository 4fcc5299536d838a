import { TextField } from '../../../platform/http/request-fields.js';
import { ResponseField } from '../../../platform/http/response-fields.js';
import { FLAG } from '../../../platform/http/schemas.js';
import type { Instant } from '../../../platform/values/instant.js';
import type { Field } from '../../kinds/descriptor.js';
import { type Item, ITEM_FIELDS } from '../../kinds/items.js';
import type { Mode } from '../../kinds/mode.js';
import { responseDtoOf } from '../field-dto.js';
import { ModeField } from '../mode-field.js';

/** The statuses in which a subscriber may use what they subscribe to. */
export const ENTITLING_STATUSES = ['trialing', 'active', 'past_due'];

export class EntitlementsQuery {
  @TextField("The application's own id. This or `customer_id` is required") user_id?: string;
  @TextField("The sender's id for the customer") customer_id?: string;
  @ModeField() mode?: Mode | 'all';
}

/** One item of a subscription that is in force. */
export interface Entitlement extends Item {
  source: string;
  subscription_id: string;
  status: string;
  until: Instant | null;
}

const FIELDS: Record<keyof Entitlement, Field> = {
  source: { type: 'sourceName', description: "The subscription's source", neverNull: true },
  subscription_id: { type: 'id', description: "The subscription's id", neverNull: true },
  status: {
    type: 'word',
    values: ENTITLING_STATUSES,
    description: "The subscription's status",
    neverNull: true,
  },
  ...ITEM_FIELDS,
  until: { type: 'time', description: '`cancel_at`, else `current_period_end`' },
};

export class Entitlements {
  @ResponseField(
    [responseDtoOf('Entitlement', Object.entries(FIELDS))],
    'A row per item. A subscription with no known items has one row, with nulls for the item',
  )
  data!: Entitlement[];
  @ResponseField(
    FLAG,
    'False while an upgrade is still reading older events, so rows may be missing',
  )
  complete!: boolean;
}
