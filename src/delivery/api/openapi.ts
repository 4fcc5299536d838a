import type { OpenAPIObject } from '@nestjs/swagger';
import { type Kind, KINDS, statusesOf, titleOf } from '../../domain/kinds/kinds.js';
import { PAYMENT_STATUSES } from '../../domain/kinds/order.js';
import { header, json, reference } from '../../platform/openapi/fragments.js';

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

/** The schema of the envelope for changes to one kind of resource. */
function messageSchema(kind: Kind, envelope: ObjectSchema, shown: ObjectSchema): object {
  const ofOrders = kind === 'order' ? [...PAYMENT_STATUSES, 'fulfillable'] : [];
  const words = [...statusesOf(kind), ...ofOrders, 'updated'];
  const version = { type: 'integer', description: 'The same as `revision`' };
  return {
    ...envelope,
    properties: {
      ...envelope.properties,
      event_type: { type: 'string', enum: words.map((word) => `${kind}.${word}`) },
      resource: {
        ...shown,
        properties: { ...shown.properties, version },
        required: [...shown.required, 'version'],
      },
    },
  };
}

/** Describes what an endpoint is sent, as a callback of the call that creates one. */
export function describeOutbound({ paths, components }: OpenAPIObject): void {
  const schemas = components?.schemas ?? {};
  const schema = (name: string): ObjectSchema => schemas[name] as ObjectSchema;
  const messages = KINDS.map((kind) => {
    const name = `${titleOf(kind)}Message`;
    schemas[name] = messageSchema(kind, schema('OutboundEnvelope'), schema(titleOf(kind)));
    return name;
  });

  const post = {
    summary: 'A message: a change, a forwarded body, or an event that was published',
    parameters: Object.entries(HEADERS).map(([name, meaning]) => header(name, meaning, true)),
    requestBody: {
      required: true,
      ...json({ anyOf: [...messages, 'OutboundEnvelope'].map(reference) }),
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
