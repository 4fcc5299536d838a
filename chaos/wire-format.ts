import { createHmac } from 'node:crypto';
import { SECRET } from '../test/support/environment.ts';
import type { Event } from './stories.ts';

export const SOURCES = { shop: { TYPE: 'envelope' }, gateway: { TYPE: 'envelope' } };

/** The shop's events are ordered by `version`, and the gateway's only by their time. */
export function bodyOf({ id, source, kind, resourceId, step, fields }: Event): string {
  const numbered = source === 'shop';
  return JSON.stringify({
    event_id: id,
    event_type: `${kind}.updated`,
    event_version: 1,
    occurred_at: new Date(Date.UTC(2026, 0, 1, 0, 0, numbered ? 0 : step)).toISOString(),
    resource: { id: resourceId, ...(numbered && { version: step }), ...fields },
  });
}

export function signatureOf(secret: string, timestamp: string, body: string | Buffer): string {
  return `v1=${createHmac('sha256', secret).update(`${timestamp}.`).update(body).digest('hex')}`;
}

export function headersOf(
  id: string,
  body: string | Buffer,
  secret = SECRET,
): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  return {
    'x-webhook-id': id,
    'x-webhook-timestamp': timestamp,
    'x-webhook-signature': signatureOf(secret, timestamp, body),
  };
}
