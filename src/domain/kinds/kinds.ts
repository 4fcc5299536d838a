import type { Field, FieldType, KindDescriptor } from './descriptor.js';
import { INVOICE } from './invoice.js';
import { ORDER } from './order.js';
import { PAYMENT, type Role, ROLE_STATUSES } from './payment.js';
import { SUBSCRIPTION } from './subscription.js';

const DESCRIPTORS = {
  invoice: INVOICE,
  payment: PAYMENT,
  order: ORDER,
  subscription: SUBSCRIPTION,
};

export type Kind = keyof typeof DESCRIPTORS;
export const KINDS = Object.keys(DESCRIPTORS) as readonly Kind[];

export function isKind(text: string): text is Kind {
  return Object.hasOwn(DESCRIPTORS, text);
}

export function descriptorOf(kind: Kind): KindDescriptor {
  return DESCRIPTORS[kind];
}

export function statusesOf(kind: Kind, role?: Role): readonly string[] {
  return (role && ROLE_STATUSES[role]) ?? DESCRIPTORS[kind].statuses;
}

/** `Invoice` for `invoice`. */
export function titleOf(kind: Kind): string {
  return kind.charAt(0).toUpperCase() + kind.slice(1);
}

export function perKind<Value>(make: (kind: Kind) => Value): Record<Kind, Value> {
  return Object.fromEntries(KINDS.map((kind) => [kind, make(kind)])) as Record<Kind, Value>;
}

/** Turns a union of object types into one object type with the members of all. */
type Merged<Union> = {
  [Name in Union extends unknown ? keyof Union : never]: Union extends Record<Name, infer F>
    ? F
    : never;
};
type AnyDescriptor = (typeof DESCRIPTORS)[Kind];

/** The fields of all kinds together. */
export type AllFields = Merged<AnyDescriptor['fields']>;
export const ALL_FIELDS = Object.assign(
  {},
  ...KINDS.map((kind) => descriptorOf(kind).fields),
) as Record<keyof AllFields, Field>;

/** The names of the fields of one type. */
export type FieldOfType<Type extends FieldType> = keyof {
  [Name in keyof AllFields as AllFields[Name] extends { type: Type } ? Name : never]: true;
};

/** The hints of all kinds together. */
export type AllHints = Merged<Extract<AnyDescriptor, { hints: object }>['hints']>;
export const ALL_HINTS = Object.assign(
  {},
  ...KINDS.map((kind) => descriptorOf(kind).hints),
) as Record<keyof AllHints, Field>;
