import { hmac } from './hmac.js';

// The envelope is Tangguh's own format: it sends messages in it, and can receive events in it.

export const ENVELOPE_VERSION = '2025-08-01';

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
