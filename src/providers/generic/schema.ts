import { ValidateBy, validateSync } from 'class-validator';
import { isDecimalText } from '../../platform/values/decimal.js';
import { readInstant } from '../../platform/values/instant.js';
import { isObject, type Json, RawJson, textOf } from '../../platform/values/json.js';
import { Refusal } from '../../platform/values/refusal.js';
import { limitedId } from '../identify-event.js';
import type { Payload } from '../payload.js';
import { type GenericEvent, idMembers, PLAIN_FIELDS, splitType } from './resource.js';

/** A JSON type that a member of a generic body must have. */
export interface Shape {
  /** As JSON Schema names them, for the API reference. */
  types: string[];
  expected: string;
  fits(value: Json | undefined): boolean;
}

const isNumber = (value: unknown): boolean => typeof value === 'number' || value instanceof RawJson;
const isInteger = (value: Json | undefined): boolean =>
  isNumber(value) && /^-?\d+(\.0+)?$/.test(textOf(value) ?? '');

export const SHAPES = {
  text: { types: ['string'], expected: 'text', fits: (value) => typeof value === 'string' },
  name: {
    types: ['string'],
    expected: 'text that is not empty',
    fits: (v) => typeof v === 'string' && v !== '',
  },
  id: {
    types: ['string', 'integer'],
    expected: 'text or an integer',
    fits: (value) => (typeof value === 'string' && value !== '') || isInteger(value),
  },
  reference: {
    types: ['string', 'integer'],
    expected: 'text or an integer',
    fits: (v) => typeof v === 'string' || isInteger(v),
  },
  integer: { types: ['integer'], expected: 'an integer', fits: isInteger },
  number: { types: ['number'], expected: 'a number', fits: isNumber },
  decimal: {
    types: ['number', 'string'],
    expected: 'a number',
    fits: (value) => isDecimalText(textOf(value)?.trim() ?? ''),
  },
  flag: {
    types: ['boolean'],
    expected: 'true or false',
    fits: (value) => typeof value === 'boolean',
  },
  object: { types: ['object'], expected: 'an object', fits: isObject },
  time: {
    types: ['string', 'number'],
    expected: 'a time in ISO 8601 with an offset, or in Unix seconds',
    fits: (value) => readInstant(textOf(value)?.trim() ?? '') !== undefined,
  },
} satisfies Record<string, Shape>;

interface DeclaredMember {
  body: unknown;
  name: string;
  shape: Shape;
  optional: boolean;
}
const DECLARED: DeclaredMember[] = [];

export function membersOf(body: new () => object): DeclaredMember[] {
  return DECLARED.filter((member) => member.body === body);
}

/** Declares a member of a body's outer layer. */
export function Member(shape: Shape, presence?: 'optional'): PropertyDecorator {
  const check = ValidateBy({
    name: 'member',
    validator: {
      validate: (value: Json | undefined) =>
        value == null ? presence === 'optional' : shape.fits(value),
      defaultMessage: (found) =>
        found?.value == null ? '$property is missing' : `$property must be ${shape.expected}`,
    },
  });
  return (target, name) => {
    DECLARED.push({ body: target.constructor, name: String(name), shape, optional: !!presence });
    check(target, name);
  };
}

/** Throws a `Refusal` naming each member of the outer layer that is missing or of the wrong type. */
export function checkBody<Body extends object>(type: new () => Body, payload: Payload): Body {
  const json = payload.json();
  if (!isObject(json)) throw new Refusal('schema_error', 'the body must be a JSON object');
  const body = Object.setPrototypeOf({ ...json, constructor: type }, type.prototype) as Body;
  const problems = validateSync(body).flatMap((error) => Object.values(error.constraints ?? {}));
  if (problems.length > 0) throw new Refusal('schema_error', problems.join('; '));
  return body;
}

export function resourceShapes(amount: Shape): Record<string, Shape> {
  return {
    status: SHAPES.text,
    version: SHAPES.integer,
    updated_at: SHAPES.time,
    customer_id: SHAPES.reference,
    order_id: SHAPES.reference,
    invoice_id: SHAPES.reference,
    subscription_id: SHAPES.reference,
    amount,
    amount_paid: amount,
    amount_refunded: amount,
    currency: SHAPES.text,
    paid_at: SHAPES.time,
    method: SHAPES.text,
    payment_status: SHAPES.text,
    current_period_end: SHAPES.time,
    cancel_at_period_end: SHAPES.flag,
  };
}

/** Throws a `Refusal` naming the first member of the resource that is of the wrong type. */
export function checkResource(event: GenericEvent, path: string, amount: Shape): void {
  const kind = splitType(event.type)?.kind;
  if (!kind) return;
  const shapes = resourceShapes(amount);
  const names = [...idMembers(kind), 'status', 'version', 'updated_at', ...PLAIN_FIELDS[kind]];
  for (const name of names) {
    const value = event.resource[name];
    if (value == null) continue;
    const shape = shapes[name] ?? SHAPES.reference;
    if (!shape.fits(value)) {
      throw new Refusal('schema_error', `${path}.${name} must be ${shape.expected}`);
    }
    if (shape === SHAPES.reference) limitedId(textOf(value) ?? '', `${path}.${name}`);
  }
}
