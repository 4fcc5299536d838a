import { ALL_FIELDS, descriptorOf, type Kind, KINDS } from '../../domain/kinds/kinds.js';
import { isObject, type JsonObject, textOf } from '../../platform/values/json.js';
import { Refusal } from '../../platform/values/refusal.js';
import { limitedId } from '../identify-event.js';
import type { Payload } from '../payload.js';
import type { BodySchema } from '../provider.js';
import { JSON_TYPES, type JsonType, jsonTypeOf } from './json-types.js';
import { GENERIC_FIELDS, type GenericEvent, idMembers, splitType } from './resource.js';

/** The layout of one generic format. Its bodies are checked and documented from this. */
export interface BodyFormat {
  /** Its name and description in the API reference. */
  name: string;
  description: string;
  members: Record<string, JsonType>;
  optional: readonly string[];
  /** The member that holds the resource. */
  resourceMember: string;
  /** How the resource's amounts may be written. */
  amount: JsonType;
}

/** Gives the body, or throws a `Refusal` that names each outer member that is missing or mistyped. */
export function checkBody({ members, optional }: BodyFormat, payload: Payload): JsonObject {
  const body = payload.json();
  if (!isObject(body)) throw new Refusal('schema_error', 'the body must be a JSON object');
  const problems = Object.entries(members).flatMap(([name, type]) => {
    if (body[name] == null) return optional.includes(name) ? [] : `${name} is missing`;
    return type.fits(body[name]) ? [] : `${name} must be ${type.expected}`;
  });
  if (problems.length > 0) throw new Refusal('schema_error', problems.join('; '));
  return body;
}

/** Throws a `Refusal` that names the first member of the resource that is of the wrong type. */
export function checkResource(format: BodyFormat, event: GenericEvent): void {
  const kind = splitType(event.type)?.kind;
  if (!kind) return;
  const { fields } = descriptorOf(kind);
  for (const [name, type] of resourceMembers(format, kind)) {
    const value = event.resource[name];
    if (value == null || fields[name]?.alsoMetadata) continue;
    const path = `${format.resourceMember}.${name}`;
    if (!type.fits(value)) throw new Refusal('schema_error', `${path} must be ${type.expected}`);
    if (type === JSON_TYPES.reference) limitedId(textOf(value) ?? '', path);
  }
}

function resourceMembers(
  { amount }: BodyFormat,
  kind: Kind,
  ids = idMembers(kind),
): [string, JsonType][] {
  // A refusal names the first bad member, so this order is part of the answer that senders get.
  const fields = GENERIC_FIELDS[kind].toSorted(
    (a, b) => Number(a === 'payment_status') - Number(b === 'payment_status'),
  );
  return [
    ...ids.map((name): [string, JsonType] => [name, JSON_TYPES.reference]),
    ['status', JSON_TYPES.text],
    ['version', JSON_TYPES.integer],
    ['updated_at', JSON_TYPES.time],
    ...fields.map((name): [string, JsonType] => {
      const { type } = ALL_FIELDS[name];
      return [name, type === 'amount' ? amount : jsonTypeOf(type)];
    }),
  ];
}

/** The format's schema for the API reference. */
export function describeBody(format: BodyFormat): BodySchema {
  const { name, description, members, optional, resourceMember } = format;
  const ofAnyKind = KINDS.flatMap((kind) => resourceMembers(format, kind, ['id']));
  const resource = {
    type: 'object',
    description:
      'The id may also be `resource_id` or `<kind>_id`. Amounts are in major units. A payment names its invoice by `invoice_id`, or an invoice its payment by `payment_id`. Members that the kind does not have become `metadata`.',
    properties: Object.fromEntries(
      ofAnyKind.map(([member, type]) => [member, schemaOf(type, true)]),
    ),
  };
  const properties = Object.entries(members).map(([member, type]): [string, object] => [
    member,
    member === resourceMember ? resource : schemaOf(type, optional.includes(member)),
  ]);
  const required = Object.keys(members).filter((member) => !optional.includes(member));
  return {
    name,
    schema: { type: 'object', description, required, properties: Object.fromEntries(properties) },
  };
}

function schemaOf({ types, expected }: JsonType, nullable: boolean): object {
  const schemas = types.map((type) => ({
    type,
    nullable,
    items: type === 'array' ? { type: 'object' } : undefined,
  }));
  return { description: expected, ...(schemas[1] ? { anyOf: schemas } : schemas[0]) };
}
