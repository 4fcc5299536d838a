import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { VERSION } from '../version.js';
import { nameOperations } from './operation-ids.js';

const DESCRIPTION = `Calls need \`Authorization: Bearer <token>\`, of a key with the role \`admin\` unless
\`x-roles\` lists others. Amounts are exact decimal strings in major units, and
times are UTC. What endpoints are sent is under the callbacks of \`POST /v1/endpoints\`.`;

/** The OpenAPI document, from the routes and DTOs of the running application. */
export function buildDocument(app: INestApplication, tags: Record<string, string>): OpenAPIObject {
  const builder = new DocumentBuilder()
    .setTitle('Tangguh')
    .setVersion(VERSION)
    .setDescription(DESCRIPTION)
    .addBearerAuth({ type: 'http', bearerFormat: undefined });
  for (const [name, description] of Object.entries(tags)) builder.addTag(name, description);

  const document = SwaggerModule.createDocument(app, builder.build(), {
    operationIdFactory: (controller, method) => `${controller.replace('Controller', '')}_${method}`,
  });
  nameOperations(document);
  inlineNullables(document);
  return document;
}

/** In OpenAPI 3.0, `nullable` beside a reference does not let `null` through the schema it refers to. */
function inlineNullables({ components }: OpenAPIObject): void {
  const schemas = (components?.schemas ?? {}) as Record<string, ObjectSchema>;
  for (const { properties = {} } of Object.values(schemas)) {
    for (const [name, { allOf, ...own }] of Object.entries(properties)) {
      const target = own.nullable && allOf?.[0]?.$ref.split('/').at(-1);
      if (target) properties[name] = { ...schemas[target], ...own };
    }
  }
}

interface ObjectSchema {
  nullable?: boolean;
  allOf?: { $ref: string }[];
  properties?: Record<string, ObjectSchema>;
}
