import { type Json, type JsonObject, objectOf, textOf } from '../../platform/values/json.js';
import { exampleResource } from '../generic/example.js';
import { type GenericEvent, readResource } from '../generic/resource.js';
import { checkBody, checkResource, Member, SHAPES } from '../generic/schema.js';
import type { Payload } from '../payload.js';
import type { Provider } from '../provider.js';
import { hmac, sendTime } from '../signing.js';

export class TimestampedBody {
  @Member(SHAPES.id) id!: Json;
  @Member(SHAPES.name) type!: string;
  @Member(SHAPES.time, 'optional') created?: Json;
  @Member(SHAPES.object) data!: JsonObject;
}

function eventOf(payload: Payload): GenericEvent {
  const { type, data, created } = payload.object();
  return { type: textOf(type) ?? '', resource: objectOf(data), time: created };
}

export const timestamped: Provider = {
  headers: ['x-timestamp'],

  signature(payload) {
    const sent = payload.requiredHeader('x-timestamp');
    return {
      candidates: [payload.requiredHeader('x-signature').toLowerCase()],
      timestamp: sendTime(sent, 'x-timestamp'),
      expected: (secret) => hmac(secret, `${sent}.`, payload.body),
    };
  },

  identify(payload) {
    const body = checkBody(TimestampedBody, payload);
    checkResource(eventOf(payload), 'data', SHAPES.decimal);
    return { id: textOf(body.id), type: body.type };
  },

  read: (payload) => readResource(eventOf(payload)),

  sign: (body, secret, now) => ({
    body,
    headers: { 'x-timestamp': String(now), 'x-signature': hmac(secret, `${now}.`, body) },
  }),

  example: (type, options) => ({
    id: `evt_${options.unique}`,
    type,
    created: options.now,
    data: exampleResource(type, options),
  }),
};
