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
  about?: 'invoice' | 'payment' | 'refund';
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

function bareKindOf(body: JsonObject, imported: boolean): Callback['about'] {
  if (body.status == null || OTHER_PRODUCT_MEMBERS.some((name) => name in body)) return undefined;
  if (!('reference_id' in body) || 'external_id' in body) return 'invoice';
  if (!imported) return undefined;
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
  const [prefix] = wordOf(event).split('.');
  return callback(event, prefix === 'payment' || prefix === 'refund' ? prefix : undefined, data);
}

function callback(type: Callback['type'], about: Callback['about'], data: JsonObject): Callback {
  return { type, about, data, id: about === 'payment' ? (data.payment_id ?? data.id) : data.id };
}
