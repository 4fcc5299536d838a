import type { OpenAPIObject } from '@nestjs/swagger';
import { header, json, reference } from '../platform/openapi/fragments.js';
import { PROVIDERS } from '../providers/registry.js';

/** Describes `POST /webhooks/{source}`, whose body and headers depend on the source's type. */
export function describeInbound({ paths, components }: OpenAPIObject): void {
  const schemas = Object.assign(components?.schemas ?? {}, {
    ProviderEvent: {
      type: 'object',
      description: 'Any other `TYPE`: the body and headers exactly as that sender posts them.',
    },
  });
  const formats = [...PROVIDERS.values()].flatMap(({ bodySchema }) => bodySchema ?? []);
  for (const { name, schema } of formats) schemas[name] = schema;
  const bodies = [...formats.map(({ name }) => name), 'ProviderEvent'].map(reference);
  const answer = (description: string, name: string) => ({ description, ...json(reference(name)) });

  paths['/webhooks/{source}'] = {
    post: {
      operationId: 'Webhooks_receive',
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
