import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import type { Client } from '../support/client.ts';
import { ADMIN_TOKEN } from '../support/environment.ts';
import { envelope } from '../support/events.ts';

const pathOf = (id: string) => `/v1/orders/${encodeURIComponent(id)}`;

/** The writes of the API. Each gives its answer, whatever the status. */
export function writesOf(client: Client) {
  const record =
    (what: string) =>
    (id: string, body: object, key: string = randomUUID()) => {
      const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, 'idempotency-key': key };
      return client.fetch(`${pathOf(id)}/${what}`, {
        method: 'POST',
        headers,
        body: JSON.stringify(body),
      });
    };
  const onEvent = (what: string) => (source: string, id: string, body?: object) =>
    client.api('POST', `/v1/events/${source}/${encodeURIComponent(id)}/${what}`, body);
  return {
    put: (id: string, body: unknown) => client.api('PUT', pathOf(id), body),
    pay: record('payments'),
    refund: record('refunds'),
    resolve: (id: string, ...attention: string[]) =>
      client.api('POST', `${pathOf(id)}/resolve`, { attention }),
    assign: (path: string, order_id: string) => client.api('PATCH', `/v1/${path}`, { order_id }),
    void: onEvent('void'),
    restore: onEvent('restore'),
  };
}

/** The body of an answer that must have a status. */
export async function answered(status: number, call: ReturnType<Client['api']>) {
  const answer = await call;
  expect(answer.status, answer.text).toBe(status);
  return answer.body;
}

export const ok = (call: ReturnType<Client['api']>) => answered(200, call);

export const usd = (amount: number | string) => ({ amount, currency: 'USD' });

export const paid = (id: string, order_id: string | null, amount: number, seconds = 0) =>
  envelope('payment.succeeded', { id, order_id, ...usd(amount) }, seconds);

/** An order's movements, oldest first, as `source type amount`. */
export async function movementsOf(client: Client, id: string) {
  const { data } = await client.get(`/v1/movements?order_id=${id}`);
  return data.map(({ source, type, amount }) => `${source} ${type} ${amount}`).reverse();
}

export async function writeCount(client: Client) {
  return (await client.get('/v1/events?source=_api&limit=200')).data.length;
}
