import { instantAt } from '../../platform/values/instant.js';
import {
  type Json,
  type JsonObject,
  objectOf,
  parseJson,
  textOf,
} from '../../platform/values/json.js';
import { Refusal } from '../../platform/values/refusal.js';
import { exampleResource } from '../generic/example.js';
import { type GenericEvent, readResource, subjectOf } from '../generic/resource.js';
import { checkBody, checkResource, Member, SHAPES } from '../generic/schema.js';
import type { Payload } from '../payload.js';
import type { Provider } from '../provider.js';
import { hmac, sendTime, valuesNamed } from '../signing.js';

export const ENVELOPE_VERSION = '2025-08-01';

export class EnvelopeBody {
  @Member(SHAPES.id) event_id!: Json;
  @Member(SHAPES.name) event_type!: string;
  @Member(SHAPES.id) event_version!: Json;
  @Member(SHAPES.time) occurred_at!: Json;
  @Member(SHAPES.integer, 'optional') delivery_attempt?: Json;
  @Member(SHAPES.reference, 'optional') idempotency_key?: Json;
  @Member(SHAPES.object) resource!: JsonObject;
}

function eventOf(payload: Payload): GenericEvent {
  const { event_type, resource, occurred_at } = payload.object();
  return { type: textOf(event_type) ?? '', resource: objectOf(resource), time: occurred_at };
}

/** The headers of an envelope, with one signature per secret. */
export function envelopeHeaders(
  event: { id: string; type: string; body: Buffer },
  secrets: readonly string[],
  now: number,
): Record<string, string> {
  return {
    'x-webhook-id': event.id,
    'x-webhook-event-type': event.type,
    'x-webhook-timestamp': String(now),
    'x-webhook-signature': secrets.map((key) => `v1=${hmac(key, `${now}.`, event.body)}`).join(','),
  };
}

export const envelope: Provider = {
  answers: { stored: 202, badHeader: 400 },
  headers: ['x-webhook-id', 'x-webhook-timestamp', 'x-webhook-event-type'],

  signature(payload) {
    payload.requiredHeader('x-webhook-id');
    const sent = payload.requiredHeader('x-webhook-timestamp');
    return {
      candidates: valuesNamed('v1', payload.requiredHeader('x-webhook-signature')),
      timestamp: sendTime(sent, 'x-webhook-timestamp'),
      expected: (secret) => hmac(secret, `${sent}.`, payload.body),
    };
  },

  identify(payload, { versions }) {
    const body = checkBody(EnvelopeBody, payload);
    const id = textOf(body.event_id) ?? '';
    if (payload.origin === 'webhook' && !headerNames(payload.header('x-webhook-id') ?? '', id)) {
      throw new Refusal('schema_error', 'event_id must equal the x-webhook-id header');
    }
    // A version that is not known may lay its resource out in another way.
    if (versions.includes(textOf(body.event_version) ?? '')) {
      checkResource(eventOf(payload), 'resource', SHAPES.decimal);
    }
    return {
      id,
      type: body.event_type,
      idempotencyKey: textOf(body.idempotency_key),
      deliveryAttempt: Number(textOf(body.delivery_attempt)),
    };
  },

  read(payload, { versions }) {
    const event = eventOf(payload);
    const version = textOf(payload.object().event_version) ?? '';
    if (versions.includes(version)) return readResource(event);
    return {
      subject: subjectOf(event),
      quarantined: 'unsupported_version',
      details: `event_version ${version} is not among this source's VERSIONS: ${versions.join(', ')}`,
    };
  },

  sign(body, secret, now) {
    const { event_id, event_type } = objectOf(parseJson(body));
    const event = { id: textOf(event_id) ?? '', type: textOf(event_type) ?? '', body };
    return { body, headers: envelopeHeaders(event, [secret], now) };
  },

  example: (type, options) => ({
    event_id: `evt_${options.unique}`,
    event_type: type,
    event_version: options.versions[0],
    occurred_at: instantAt(options.now * 1000),
    resource: exampleResource(type, options),
  }),
};

/** Node reads header bytes as Latin-1, and senders write ids in that or in UTF-8. */
function headerNames(header: string, id: string): boolean {
  return header === id || Buffer.from(header, 'latin1').toString() === id;
}
