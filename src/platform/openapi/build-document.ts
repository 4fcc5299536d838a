import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { OutboundEnvelope } from '../../delivery/api/message.dto.js';
import { describeOutbound } from '../../delivery/api/openapi.js';
import { KINDS } from '../../domain/kinds/kinds.js';
import { titleOf } from '../../domain/queries/resource.dto.js';
import { describeInbound } from '../../transport/openapi.js';
import { VERSION } from '../version.js';

const DESCRIPTION = `Calls need \`Authorization: Bearer <ADMIN_TOKEN>\`. The \`READ_TOKEN\` may get
resources, their timelines and the metrics. Amounts are exact decimal strings in major units, and
times are UTC. What endpoints are sent is under the callbacks of \`POST /v1/endpoints\`.`;

const TAGS = {
  Webhooks: 'Where senders post',
  ...Object.fromEntries(KINDS.map((kind) => [`${titleOf(kind)}s`, ''])),
  Events: 'The log',
};

/** The OpenAPI document, from the routes and shapes of the running application. */
export function buildDocument(app: INestApplication): OpenAPIObject {
  const builder = new DocumentBuilder()
    .setTitle('Tangguh')
    .setVersion(VERSION)
    .setDescription(DESCRIPTION)
    .addBearerAuth({ type: 'http', bearerFormat: undefined });
  for (const [name, description] of Object.entries(TAGS)) builder.addTag(name, description);

  const document = SwaggerModule.createDocument(app, builder.build(), {
    extraModels: [OutboundEnvelope],
    operationIdFactory: (controller, method) => `${controller.replace('Controller', '')}_${method}`,
  });
  inlineNullables(document);
  describeInbound(document);
  describeOutbound(document);
  for (const kind of KINDS) {
    const answer = document.paths[`/v1/${kind}s`]?.get?.responses[200];
    const csv = { 'text/csv': { schema: { type: 'string' } } };
    if (answer && 'content' in answer) Object.assign(answer.content ?? {}, csv);
  }
  return document;
}

/** In OpenAPI 3.0, `nullable` beside a reference does not let `null` through the schema it refers to. */
function inlineNullables({ components }: OpenAPIObject): void {
  const schemas = (components?.schemas ?? {}) as Record<string, Schema>;
  for (const { properties = {} } of Object.values(schemas)) {
    for (const [name, { allOf, ...own }] of Object.entries(properties)) {
      const target = own.nullable && allOf?.[0]?.$ref.split('/').at(-1);
      if (target) properties[name] = { ...schemas[target], ...own };
    }
  }
}

interface Schema {
  nullable?: boolean;
  allOf?: { $ref: string }[];
  properties?: Record<string, Schema>;
}
