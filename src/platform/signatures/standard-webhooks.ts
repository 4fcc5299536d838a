import { hmac } from './hmac.js';

/** A secret's key is what follows `whsec_`, decoded. */
export function standardKey(secret: string): Buffer {
  return Buffer.from(secret.replace(/^whsec_/, ''), 'base64');
}

export function standardSignature(secret: string, id: string, sent: string, body: Buffer): string {
  return `v1,${hmac(standardKey(secret), `${id}.${sent}.`, body, 'base64')}`;
}

/** The headers of Standard Webhooks, with one signature per secret. */
export function standardHeaders(
  event: { id: string; body: Buffer },
  secrets: readonly string[],
  now: number,
): Record<string, string> {
  const sent = String(now);
  const signatures = secrets.map((secret) => standardSignature(secret, event.id, sent, event.body));
  return {
    'webhook-id': event.id,
    'webhook-timestamp': sent,
    'webhook-signature': signatures.join(' '),
  };
}
