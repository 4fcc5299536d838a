import type { OpenAPIObject } from '@nestjs/swagger';
import { type Kind, KINDS, titleOf } from '../../domain/kinds/kinds.js';
import { DECIMAL, oneOf, TEXT } from '../../platform/http/schemas.js';
import { header, json, reference } from '../../platform/openapi/fragments.js';
import { changeTypesOf, TEST_MESSAGE } from '../outbox/own-types.js';

const HEADERS = {
  'X-Webhook-Id': 'The `event_id`',
  'X-Webhook-Event-Type': 'The `event_type`',
  'X-Webhook-Timestamp': 'Unix seconds, of this attempt',
  'X-Webhook-Signature':
    '`v1=<hex>` for each live secret: the HMAC-SHA256 of `<timestamp>.<body>`, keyed with its whole text',
  'webhook-id': 'As in Standard Webhooks',
  'webhook-timestamp': 'As in Standard Webhooks',
  'webhook-signature': 'As in Standard Webhooks',
};

interface ObjectSchema {
  properties: Record<string, object>;
  required: string[];
}

const VERSION = { type: 'integer', description: 'The same as `revision`' };

function narrowed(envelope: ObjectSchema, properties: Record<string, object>): object {
  return { ...envelope, properties: { ...envelope.properties, ...properties } };
}

/** Any field may be absent from `previous`, and each is null for a new resource. */
function previousSchema(envelope: ObjectSchema, shown: ObjectSchema): object {
  const fields = Object.entries<{ enum?: unknown[] }>(shown.properties).map(([name, field]) => [
    name,
    { ...field, nullable: true, enum: field.enum && [...new Set([...field.enum, null])] },
  ]);
  return {
    ...envelope.properties.previous,
    additionalProperties: undefined,
    properties: Object.fromEntries(fields),
  };
}

/** The schema of the envelope for changes to one kind of resource. */
function changeSchema(kind: Kind, envelope: ObjectSchema, shown: ObjectSchema): object {
  return narrowed(envelope, {
    event_type: oneOf(changeTypesOf(kind)),
    resource: {
      ...shown,
      properties: { ...shown.properties, version: VERSION },
      required: [...shown.required, 'version'],
    },
    previous: previousSchema(envelope, shown),
  });
}

function removalSchema(kind: Kind, envelope: ObjectSchema): object {
  const own =
    kind === 'order'
      ? { payment_status: oneOf(['unpaid']), amount_paid: DECIMAL }
      : { source: TEXT };
  const properties = { id: TEXT, ...own, version: VERSION };
  return narrowed(envelope, {
    event_type: oneOf([`${kind}.removed`]),
    resource: { type: 'object', properties, required: Object.keys(properties) },
  });
}

/** Describes what an endpoint is sent, as a callback of the call that creates one. */
export function describeOutbound({ paths, components }: OpenAPIObject): void {
  const schemas = components?.schemas ?? {};
  const schema = (name: string): ObjectSchema => schemas[name] as ObjectSchema;
  const envelope = schema('OutboundEnvelope');
  const messages: Record<string, object> = {
    ForwardedMessage: narrowed(envelope, { event_type: { ...TEXT, pattern: '^raw\\.' } }),
    TestMessage: narrowed(envelope, { event_type: oneOf([TEST_MESSAGE.type]) }),
  };
  for (const kind of KINDS) {
    const title = titleOf(kind);
    messages[`${title}Message`] = changeSchema(kind, envelope, schema(title));
    messages[`${title}RemovedMessage`] = removalSchema(kind, envelope);
  }
  const description = 'Any message that Tangguh writes itself. Its `event_type` says which';
  Object.assign(schemas, messages, {
    Message: { description, oneOf: Object.keys(messages).map(reference) },
  });

  const post = {
    summary: 'A message: a change, a forwarded body, or an event that was published',
    parameters: Object.entries(HEADERS).map(([name, meaning]) => header(name, meaning, true)),
    requestBody: {
      required: true,
      ...json({ anyOf: ['Message', 'OutboundEnvelope'].map(reference) }),
    },
    responses: {
      '2XX': { description: 'Delivered' },
      '410': { description: 'Dead, and the endpoint is disabled' },
      '4XX': { description: 'Dead, but for 408, 425 and 429, or with `retry_client_errors`' },
      default: { description: 'Tried again on the schedule, no sooner than `Retry-After`' },
    },
  };
  Object.assign(paths['/v1/endpoints']?.post ?? {}, {
    callbacks: { message: { '{$request.body#/url}': { post } } },
  });
}
