import type { ResourceKey } from '../domain/kinds/resource.js';
import { excerpt } from '../platform/values/text.js';
import { type EventIdentity, identifyEvent } from '../providers/identify-event.js';
import type { Origin, Payload } from '../providers/payload.js';
import { readEvent } from '../providers/read-event.js';
import type { Reading } from '../providers/reading.js';
import type { Source } from '../providers/source.js';
import { resourceOfEvent } from './erasure/mentions.js';

/** When and how an event arrived. */
export interface ArrivalContext {
  /** Unix milliseconds. */
  receivedAt: number;
  requestId?: string;
  /** It is stored in place of the header that the event came with. */
  traceparent?: string | null;
  keyId?: string;
  /** Whether its changes write messages. */
  notify: boolean;
}

/** An authentic event, read and ready for the log. It no longer holds the parsed JSON. */
export interface Arrival extends Omit<ArrivalContext, 'traceparent'> {
  source: string;
  origin: Origin;
  identity: EventIdentity;
  reading: Reading;
  /** What its sender is told if it is new. */
  answer: 'queued' | 'ignored' | 'quarantined';
  statusCode: number;
  headers: Record<string, string>;
  body: Buffer;
  /** An erasure covers it, so only the hash of its body is stored. */
  erased?: true;
}

const COMMON_HEADERS = ['content-type', 'content-encoding', 'user-agent', 'traceparent'];

/** Reads a payload. One that is no event throws a `Refusal`; an event with bad content is quarantined. */
export function arrivalOf(source: Source, payload: Payload, context: ArrivalContext): Arrival {
  const identity = identifyEvent(source, payload);

  const reading = readEvent(source, payload, { now: context.receivedAt });
  const { status } = reading;
  return {
    receivedAt: context.receivedAt,
    requestId: context.requestId,
    keyId: context.keyId,
    notify: context.notify,
    source: source.name,
    origin: payload.origin,
    identity,
    reading,
    answer: status === 'ignored' || status === 'quarantined' ? status : 'queued',
    statusCode: source.provider.answers?.stored ?? 200,
    headers: keptHeaders(payload, context.traceparent, source.provider.headers),
    body: payload.body,
  };
}

/** The headers that are stored with an event: the common ones, and those that its provider reads. */
export function keptHeaders(
  payload: Payload,
  traceparent: ArrivalContext['traceparent'],
  more: readonly string[] = [],
): Arrival['headers'] {
  const headers: Record<string, string> = {};
  for (const names of [COMMON_HEADERS, more]) {
    for (const name of names) {
      const value = payload.header(name);
      if (value !== undefined) headers[name] = excerpt(value);
    }
  }
  if (traceparent) headers.traceparent = traceparent;
  return headers;
}

/** The resource that an arrival is about, if any. */
export function resourceOf({ source, reading }: Arrival): ResourceKey | undefined {
  return resourceOfEvent({ source, kind: reading.kind, resource_id: reading.resource_id });
}
