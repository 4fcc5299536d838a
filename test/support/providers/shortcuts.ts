import { expect } from 'vitest';
import { type Client, until } from '../client.ts';
import { envelope } from '../events.ts';
import type { Service } from '../service.ts';

/** What is at `/v1/<segments>`, or `undefined` if nothing is. */
export async function find(client: Client, ...segments: string[]) {
  const path = `/v1/${segments.map(encodeURIComponent).join('/')}`;
  const { status, body, text } = await client.api('GET', path);
  expect([200, 404], text).toContain(status);
  return status === 200 ? body : undefined;
}

/** Sends a body that must get a 2xx, and gives its event once it has been through the projector. */
export async function outcomeOf(client: Client, source: string, body: unknown, more: object = {}) {
  const signed = client.sign(source, body);
  const answer = await client.post(source, { ...signed, headers: { ...signed.headers, ...more } });
  expect(answer.body).toMatchObject({ ok: true });
  await client.settled();
  return find(client, 'events', source, answer.body.event_id);
}

/** Has the `envelope` source named `shop` create an order. */
export function placeOrder(client: Client, id: string, amount: number, currency: string) {
  return client.play('shop', envelope('order.created', { id, amount, currency }));
}

/** Waits until what is at `/v1/<path>` has a state, and gives it. */
export function becomes(client: Client, path: string, state: object) {
  return until(async () => {
    const found = await find(client, ...path.split('/'));
    expect(found, path).toMatchObject(state);
    return found;
  });
}

export async function sourceReport(client: Client, name: string) {
  return (await client.get('/v1/sources')).data.find((source) => source.name === name);
}

/** Waits until no lookup is due or under way, and their answers have been projected. */
export async function atRest(service: Service) {
  const busy = `SELECT FROM tangguh.lookups WHERE source = ANY ($2) AND (claim IS NOT NULL OR due_at <= $1)`;
  const askable = [...service.sources.values()].filter((s) => s.lookups).map((s) => s.name);
  await service.settled();
  // A lookup can be queued between reading the clock and running the query.
  const soon = () => new Date(service.clock.now() + 250);
  await until(async () => expect(await service.sql(busy, [soon(), askable])).toEqual([]));
  await service.settled();
}

/** Lets time pass, and the lookups that then come due. */
export async function pass(service: Service, milliseconds: number) {
  await atRest(service);
  service.clock.advance(milliseconds);
  await atRest(service);
}
