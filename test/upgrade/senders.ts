import { createHash, createHmac } from 'node:crypto';

/** A webhook before it is signed. `id` and `type` are for the senders that put them in headers. */
export interface Webhook {
  source: string;
  body: string;
  id: string;
  type?: string;
}

export interface Sender {
  type: keyof typeof SIGNERS;
  secret: string;
}

type Signer = (
  webhook: Webhook,
  secret: string,
  now: string,
) => { headers: Record<string, string | undefined>; body?: string };

const hmac = (key: string | Buffer, text: string, encoding: 'hex' | 'base64' = 'hex') =>
  createHmac('sha256', key).update(text).digest(encoding);

const SIGNERS = {
  envelope: ({ body }, secret, now) => ({
    headers: {
      'x-webhook-id': JSON.parse(body).event_id,
      'x-webhook-timestamp': now,
      'x-webhook-signature': `v1=${hmac(secret, `${now}.${body}`)}`,
    },
  }),
  timestamped: ({ body }, secret, now) => ({
    headers: { 'x-timestamp': now, 'x-signature': hmac(secret, `${now}.${body}`) },
  }),
  'signed-body': ({ body }, secret) => ({ headers: { 'x-signature': hmac(secret, body) } }),
  standard({ id, body }, secret, now) {
    const key = Buffer.from(secret.replace('whsec_', ''), 'base64');
    const signature = `v1,${hmac(key, `${id}.${now}.${body}`, 'base64')}`;
    return {
      headers: { 'webhook-id': id, 'webhook-timestamp': now, 'webhook-signature': signature },
    };
  },
  stripe: ({ body }, secret, now) => ({
    headers: { 'stripe-signature': `t=${now},v1=${hmac(secret, `${now}.${body}`)}` },
  }),
  paddle: ({ body }, secret, now) => ({
    headers: { 'paddle-signature': `ts=${now};h1=${hmac(secret, `${now}:${body}`)}` },
  }),
  midtrans({ body }, secret) {
    const notification = JSON.parse(body);
    const { order_id, status_code, gross_amount } = notification;
    const signed = `${order_id}${status_code}${gross_amount}${secret}`;
    const signature_key = createHash('sha512').update(signed).digest('hex');
    return { headers: {}, body: JSON.stringify({ ...notification, signature_key }) };
  },
  xendit: ({ id }, secret) => ({ headers: { 'x-callback-token': secret, 'webhook-id': id } }),
  shopify: ({ id, type, body }, secret) => ({
    headers: {
      'x-shopify-hmac-sha256': hmac(secret, body, 'base64'),
      'x-shopify-topic': type,
      'x-shopify-webhook-id': id,
    },
  }),
  github: ({ id, type, body }, secret) => ({
    headers: {
      'x-hub-signature-256': `sha256=${hmac(secret, body)}`,
      'x-github-event': type,
      'x-github-delivery': id,
    },
  }),
} satisfies Record<string, Signer>;

/**
 * Posts a webhook as its sender would at `now`, in Unix milliseconds. It signs without Tangguh's
 * own code, so that a release and today's code are sent the same request.
 */
export async function sendWebhook(url: string, sender: Sender, webhook: Webhook, now: number) {
  const sign: Signer = SIGNERS[sender.type];
  const signed = sign(webhook, sender.secret, String(Math.floor(now / 1000)));
  const response = await fetch(`${url}/webhooks/${webhook.source}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...signed.headers },
    body: signed.body ?? webhook.body,
  });
  return (await response.json()) as { ok: boolean; reason: string; event_id: string };
}
