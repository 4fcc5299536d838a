import type { OpenAPIObject } from '@nestjs/swagger';
import { header, json, reference } from '../platform/openapi/fragments.js';
import { EnvelopeBody } from '../providers/envelope/index.js';
import { membersOf, resourceShapes, type Shape, SHAPES } from '../providers/generic/schema.js';
import { SignedBody } from '../providers/signed-body/index.js';
import { TimestampedBody } from '../providers/timestamped/index.js';

const CONTRACTS = [
  {
    name: 'EnvelopeEvent',
    body: EnvelopeBody,
    amount: SHAPES.decimal,
    description:
      '`TYPE=envelope`. `X-Webhook-Signature: v1=<hex>` is the HMAC-SHA256 of `<X-Webhook-Timestamp>.<body>`, and `X-Webhook-Id` equals `event_id`.',
  },
  {
    name: 'TimestampedEvent',
    body: TimestampedBody,
    amount: SHAPES.decimal,
    description:
      '`TYPE=timestamped`. `X-Signature` is the hex HMAC-SHA256 of `<X-Timestamp>.<body>`.',
  },
  {
    name: 'SignedBodyEvent',
    body: SignedBody,
    amount: SHAPES.number,
    description: '`TYPE=signed-body`. `X-Signature` is the hex HMAC-SHA256 of the body.',
  },
];

function schemaOf({ types, expected }: Shape, nullable: boolean): object {
  const schemas = types.map((type) => ({ type, nullable }));
  return { description: expected, ...(schemas[1] ? { anyOf: schemas } : schemas[0]) };
}

function resourceSchema(amount: Shape): object {
  const shapes = Object.entries({ id: SHAPES.reference, ...resourceShapes(amount) });
  return {
    type: 'object',
    description:
      'The id may also be `resource_id` or `<kind>_id`. Amounts are in major units. Members that the kind does not have become `metadata`.',
    properties: Object.fromEntries(shapes.map(([name, shape]) => [name, schemaOf(shape, true)])),
  };
}

/** From the same declarations that check a body. */
function contractSchema({ body, amount, description }: (typeof CONTRACTS)[number]): object {
  const members = membersOf(body);
  const properties = members.map(({ name, shape, optional }) => [
    name,
    shape === SHAPES.object ? resourceSchema(amount) : schemaOf(shape, optional),
  ]);
  return {
    type: 'object',
    description,
    required: members.flatMap(({ name, optional }) => (optional ? [] : name)),
    properties: Object.fromEntries(properties) as object,
  };
}

export function describeInbound({ paths, components }: OpenAPIObject): void {
  const schemas = Object.assign(components?.schemas ?? {}, {
    ProviderEvent: {
      type: 'object',
      description: 'Any other `TYPE`: the body and headers exactly as that sender posts them.',
    },
  });
  for (const contract of CONTRACTS) schemas[contract.name] = contractSchema(contract);
  const bodies = [...CONTRACTS.map(({ name }) => name), 'ProviderEvent'].map(reference);
  const answer = (description: string, name: string) => ({ description, ...json(reference(name)) });

  paths['/webhooks/{source}'] = {
    post: {
      operationId: 'receiveWebhook',
      tags: ['Webhooks'],
      summary: 'Receive an event from its sender',
      description: "It needs no token. The source's `TYPE` decides the signature and the body.",
      parameters: [
        { name: 'source', in: 'path', required: true, schema: { type: 'string' } },
        header('X-Webhook-Id', '`envelope`: the event id'),
        header('X-Webhook-Timestamp', '`envelope`: Unix seconds'),
        header('X-Webhook-Signature', '`envelope`: `v1=<hex>`, or several with commas'),
        header('X-Timestamp', '`timestamped`: Unix seconds'),
        header('X-Signature', '`timestamped` and `signed-body`: hex'),
      ],
      requestBody: { required: true, ...json({ anyOf: bodies }) },
      responses: {
        200: answer('It is in the log, or was already', 'Acknowledgement'),
        202: answer('A new `envelope` event is in the log', 'Acknowledgement'),
        default: answer('It was refused. Send it again after a 503', 'ErrorAnswer'),
      },
    },
  };
}
