import {
  isObject,
  type Json,
  type JsonObject,
  objectOf,
  textOf,
} from '../../platform/values/json.js';
import type { Payload } from '../payload.js';
import { wordOf } from '../status-words.js';

/** What one of Xendit's several kinds of body is about. */
export interface Callback {
  type: string | undefined;
  about?: 'invoice' | 'payment' | 'refund' | 'session';
  id?: Json;
  data: JsonObject;
}

/**
 * Callbacks for virtual accounts, disbursements, card charges and retail codes have no envelope,
 * just like those for invoices. These members tell them apart.
 */
const OTHER_PRODUCT_MEMBERS = [
  'owner_id',
  'account_number',
  'account_holder_name',
  'disbursement_description',
  'total_uploaded_count',
  'masked_card_number',
  'fixed_payment_code_id',
];

const EVENT_PREFIXES = new Map<string, Callback['about']>([
  ['payment', 'payment'],
  ['refund', 'refund'],
  ['payment_session', 'session'],
]);

function bareKindOf(body: JsonObject, imported: boolean): Callback['about'] {
  if (body.status == null || OTHER_PRODUCT_MEMBERS.some((name) => name in body)) return undefined;
  if (!('reference_id' in body) || 'external_id' in body) return 'invoice';
  if (!imported) return undefined;
  if ('session_type' in body) return 'session';
  return textOf(body.id)?.startsWith('rfd-') ? 'refund' : 'payment';
}

export function callbackOf(payload: Payload): Callback {
  const body = payload.object();
  const event = textOf(body.event);
  if (event === undefined) {
    const about = bareKindOf(body, payload.origin === 'api');
    return callback(about && `${about}.${wordOf(body.status)}`, about, body);
  }
  const outer = objectOf(body.data);
  // Xendit documents refunds with one envelope inside another.
  const data = 'event' in outer && isObject(outer.data) ? outer.data : outer;
  const [prefix = ''] = wordOf(event).split('.');
  return callback(event, EVENT_PREFIXES.get(prefix), data);
}

function callback(type: Callback['type'], about: Callback['about'], data: JsonObject): Callback {
  const named =
    about === 'payment' ? data.payment_id : about === 'session' ? data.payment_session_id : null;
  return { type, about, data, id: named ?? data.id };
}
