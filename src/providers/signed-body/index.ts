import { instantAt } from '../../platform/values/instant.js';
import { type Json, type JsonObject, objectOf, textOf } from '../../platform/values/json.js';
import { exampleResource } from '../generic/example.js';
import { type GenericEvent, readResource } from '../generic/resource.js';
import { checkBody, checkResource, Member, SHAPES } from '../generic/schema.js';
import { limitedId } from '../identify-event.js';
import type { Payload } from '../payload.js';
import type { Provider } from '../provider.js';
import { hmac } from '../signing.js';

export class SignedBody {
  @Member(SHAPES.name) event!: string;
  @Member(SHAPES.id) resource_id!: Json;
  @Member(SHAPES.time) timestamp!: Json;
  @Member(SHAPES.object) data!: JsonObject;
  @Member(SHAPES.id) idempotency_key!: Json;
}

function eventOf(payload: Payload): GenericEvent {
  const { event, data, resource_id: resourceId, timestamp } = payload.object();
  return { type: textOf(event) ?? '', resource: objectOf(data), resourceId, time: timestamp };
}

export const signedBody: Provider = {
  signature: (payload) => ({
    candidates: [payload.requiredHeader('x-signature').toLowerCase()],
    expected: (secret) => hmac(secret, '', payload.body),
  }),

  identify(payload) {
    const body = checkBody(SignedBody, payload);
    limitedId(textOf(body.resource_id) ?? '', 'resource_id');
    checkResource(eventOf(payload), 'data', SHAPES.number);
    const key = textOf(body.idempotency_key);
    return { id: key, type: body.event, idempotencyKey: key };
  },

  read: (payload) => readResource(eventOf(payload)),

  sign: (body, secret) => ({ body, headers: { 'x-signature': hmac(secret, '', body) } }),

  example(type, options) {
    const { id, ...data } = exampleResource(type, options);
    const timestamp = instantAt(options.now * 1000);
    return { event: type, resource_id: id, timestamp, data, idempotency_key: options.unique };
  },
};
