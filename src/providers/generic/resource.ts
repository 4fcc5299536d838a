import type { Field } from '../../domain/kinds/descriptor.js';
import type { StatableName } from '../../domain/kinds/fact.js';
import {
  ALL_FIELDS,
  type AllFields,
  descriptorOf,
  isKind,
  type Kind,
  perKind,
} from '../../domain/kinds/kinds.js';
import {
  isObject,
  type Json,
  type JsonObject,
  objectOf,
  textOf,
} from '../../platform/values/json.js';
import { isTooLongForId } from '../../platform/values/text.js';
import { type News, withNews } from '../news.js';
import type { Report, StatedFields, Subject } from '../provider.js';
import { jsonTypeOf } from './json-types.js';
import { paymentStatusFor, statusFor } from './statuses.js';

/** The part that the `envelope`, `timestamped`, `signed-body` and `standard` bodies have in common. */
export interface GenericEvent {
  type: string;
  resource: JsonObject;
  /** The resource's id, in formats that put it outside the resource. */
  resourceId?: Json;
  time?: Json;
}

/** The fields of each kind that are read from the resource's member of the same name. */
export const GENERIC_FIELDS = perKind((kind) => {
  const fields = Object.entries(descriptorOf(kind).fields);
  const read = fields.filter(([, { computed, notGeneric }]) => !computed && !notGeneric);
  return read.map(([name]) => name as StatableName & keyof AllFields);
});

export function splitType(type: string): { kind: Kind; word: string } | undefined {
  const [, kind = '', word = ''] = /^([a-z]+)\.([^.]+)$/.exec(type.toLowerCase()) ?? [];
  return isKind(kind) ? { kind, word } : undefined;
}

export function idMembers(kind: Kind): string[] {
  return ['resource_id', `${kind}_id`, 'id'];
}

export function subjectOf({ type, resource, resourceId }: GenericEvent): Subject | undefined {
  const kind = splitType(type)?.kind;
  if (!kind) return undefined;
  const id =
    resourceId ??
    idMembers(kind)
      .map((name) => resource[name])
      .find((v) => v != null);
  const orderId = kind === 'payment' || kind === 'invoice' ? resource.order_id : undefined;
  return { kind, id, orderId };
}

export function readResource(event: GenericEvent): Report {
  const { type, resource } = event;
  const subject = subjectOf(event);
  if (!subject) {
    const details = `${type} is not an invoice, order, payment or subscription event`;
    return { ignored: 'unknown_type', details };
  }
  const { kind } = subject;

  const word = splitType(type)?.word ?? '';
  const fields = statusOf(kind, resource, word);
  for (const name of GENERIC_FIELDS[kind]) {
    if (name !== 'payment_status' && canRead(ALL_FIELDS[name], resource[name]))
      fields[name] = resource[name];
  }
  if (kind === 'invoice') fields.shop_record = true;

  const usesOrderId = kind === 'payment' && subject.id == null;
  const statement = {
    version: resource.version,
    time: resource.updated_at ?? event.time,
    statusFirst: usesOrderId,
    fields,
    metadata: otherMembers(kind, resource, subject.id),
    mergeMetadata: true,
  };
  return {
    subject: usesOrderId ? { ...subject, id: resource.order_id } : subject,
    statements: withNews(statement, newsOf(kind, word, fields)),
  };
}

/** A member that is metadata too may hold anything. Only a value of its field's type, or `null`, is read. */
function canRead({ type, alsoMetadata }: Field, value: Json | undefined): boolean {
  if (!alsoMetadata || value === null) return true;
  return jsonTypeOf(type).fits(value) && !isTooLongForId(textOf(value) ?? '');
}

/** A type such as `payment.succeeded` tells that a status was reached, and `payment.updated` does not. */
function newsOf(
  kind: Kind,
  word: string,
  { status, payment_status }: StatedFields,
): News | undefined {
  if (word === 'created') return 'all';
  if (payment_status !== undefined && payment_status === paymentStatusFor(word)) return 'all';
  return status !== undefined && status === statusFor(kind, word) ? 'status' : undefined;
}

/** An unknown `status` is passed on unchanged, so that `checkStatement` quarantines the event. */
function statusOf(kind: Kind, resource: JsonObject, word: string): StatedFields {
  const given = resource.status ?? undefined;
  const text = given === undefined ? word : (textOf(given) ?? '');
  const status = statusFor(kind, text);
  const fields: StatedFields = { status: status ?? given };

  if (kind === 'order') {
    // `order.paid` and `"status": "paid"` set `payment_status`, not the order's own `status`.
    const impliedPaymentStatus = status === undefined ? paymentStatusFor(text) : undefined;
    if (impliedPaymentStatus) fields.status = undefined;
    const member = resource.payment_status;
    fields.payment_status =
      member == null
        ? (impliedPaymentStatus ?? paymentStatusFor(word))
        : (paymentStatusFor(textOf(member) ?? '') ?? member);
  }
  if (fields.status !== undefined) fields.provider_status = given ?? word;
  return fields;
}

function otherMembers(kind: Kind, resource: JsonObject, id: Json | undefined): JsonObject {
  const taken = GENERIC_FIELDS[kind].filter((name) => !ALL_FIELDS[name].alsoMetadata);
  const read = new Set<string>([...taken, 'status', 'version', 'updated_at']);
  for (const name of idMembers(kind)) if (textOf(resource[name]) === textOf(id)) read.add(name);
  if (resource.metadata === null || isObject(resource.metadata)) read.add('metadata');
  const others = Object.entries(resource).filter(([name]) => !read.has(name));
  return { ...objectOf(resource.metadata), ...Object.fromEntries(others) };
}
