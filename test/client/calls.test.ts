import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { Webhook } from 'standardwebhooks';
import { describe, expect, test } from 'vitest';
import { generate } from '../../client/generator/generate.ts';
import { Tangguh, TangguhError, verify } from '../../client/src/index.ts';
import { Receiver, subscribe } from '../delivery/receiver.ts';
import { until } from '../support/client.ts';
import { ADMIN_TOKEN } from '../support/environment.ts';
import { envelope } from '../support/events.ts';
import { useService } from '../support/service.ts';

const service = useService({ shop: { TYPE: 'envelope' } });
const client = (options = {}) => new Tangguh({ url: service.url, token: ADMIN_TOKEN, ...options });
const PRICE = { amount: '19.99', currency: 'USD' };

async function payFor(id: string) {
  await client().orders.put(id, PRICE);
  return client().orders.recordPayment(id, PRICE, { idempotency_key: `pay-${id}` });
}

/** A client that notes the URL of each request, and reaches the service wherever it now listens. */
function watched() {
  const asked: string[] = [];
  const tangguh = client({
    url: 'http://127.0.0.1',
    fetch(url, request) {
      asked.push(url);
      return fetch(url.replace('http://127.0.0.1', service.url), request);
    },
  });
  return { tangguh, asked };
}

/** A server that gives these answers in turn: a status, or a cut connection. */
function scripted(answers: (number | 'cut')[], headers = {}, body = '{}') {
  return new Receiver(({ response }) => {
    const answer = answers.shift();
    if (answer === 'cut') response.destroy();
    else response.writeHead(answer, headers).end(body);
  }).listen();
}

describe('the generated code', () => {
  test('is up to date; if not, run `npm run client`', async () => {
    const files = await generate((await service.fetch('/openapi.json')).body);
    expect(files.size).toBe(2);
    for (const [path, written] of files) expect(readFileSync(path, 'utf8')).toBe(written);
  });

  test('has a method for each operation, which asks for its route', async () => {
    const { paths } = (await service.fetch('/openapi.json')).body;
    let asked;
    const tangguh = client({
      async fetch(url, { method }) {
        asked = `${method.toLowerCase()} ${new URL(url).pathname}`;
        return Response.json({});
      },
    });
    expect(Object.keys(paths).length).toBeGreaterThan(40);
    for (const [path, operations] of Object.entries(paths)) {
      for (const [method, { operationId }] of Object.entries(operations)) {
        const [group, name] = operationId.replace(/^./, (first) => first.toLowerCase()).split('_');
        await tangguh[group][name](...(path.match(/(?<=\{)\w+/g) ?? []));
        expect(asked).toBe(`${method} ${path.replace(/[{}]/g, '')}`);
      }
    }
  });
});

describe('calls', () => {
  test.each(['a/b?c#d', '%2e%2e', '...', 'käse 1+1'])('the id %s arrives as it is', async (id) => {
    await client().orders.put(id, PRICE);
    expect(await client().orders.get(id)).toMatchObject({ id, ...PRICE });
  });

  test('an id that would lead to another route is not sent', async () => {
    const { tangguh, asked } = watched();
    const refused = { status: 400, reason: 'invalid_parameter' };
    for (const id of ['.', '..', '', undefined, {}, '\ud800']) {
      await expect(tangguh.events.replay('shop', id)).rejects.toMatchObject(refused);
    }
    await expect(tangguh.events.add('Replay', {})).rejects.toMatchObject(refused);
    expect(asked).toEqual([]);
  });

  test('a payment with the same key is recorded once', async () => {
    await payFor('twice');
    expect(await payFor('twice')).toMatchObject({ amount_paid: '19.99' });
  });

  test('a list is read through every page, and as CSV', async () => {
    const { tangguh, asked } = watched();
    for (const id of 'abcde') await client().orders.put(id, { customer_id: 'paged' });
    const orders = await Array.fromAsync(tangguh.orders.all({ customer_id: 'paged', limit: 2 }));
    expect(orders.map(({ id }) => id).sort()).toEqual([...'abcde']);
    expect(asked).toHaveLength(3);
    const csv = await text(await tangguh.orders.csv({ customer_id: 'paged' }));
    expect(csv.trim().split('\n')).toHaveLength(6);
  });

  test('a signed body goes in and comes out byte for byte', async () => {
    const event = envelope('order.created', { id: 'raw' });
    const { body, headers } = service.sign('shop', JSON.stringify(event, null, 3));
    await client({ token: undefined }).webhooks.receive('shop', body, { headers });
    expect(await text(await client().events.raw('shop', event.event_id))).toBe(String(body));
  });

  test('an error has what the server said, and nothing shows the token', async () => {
    await expect(client().orders.put('x', { amount: 'much' })).rejects.toMatchObject({
      status: 400,
      details: expect.stringContaining('amount'),
      request_id: expect.any(String),
    });
    const { url } = await scripted(['cut']);
    for (const [reason, options] of Object.entries({
      invalid_token: { token: 'hush-hush' },
      invalid_parameter: { token: 'hush\nhush' },
      unreachable: { token: 'hush-hush', url, retries: 0 },
    })) {
      const tangguh = client(options);
      const error = await tangguh.orders.put('x', PRICE).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(TangguhError);
      expect(error.reason).toBe(reason);
      expect(inspect([error, tangguh], { depth: null, showHidden: true })).not.toContain('hush');
    }
  });
});

describe('retries', () => {
  test('a call with a key is repeated after a cut or a 503, but not after a 409', async () => {
    const { url, requests } = await scripted(['cut', 503, 409]);
    const paid = client({ url }).orders.recordPayment('1', PRICE, { idempotency_key: 'k' });
    await expect(paid).rejects.toMatchObject({ status: 409 });
    expect(requests.map(({ headers }) => headers['idempotency-key'])).toEqual(['k', 'k', 'k']);
  });

  test('any other POST is sent once', async () => {
    const { url } = await scripted([503, 200], {}, '<html>');
    const created = client({ url }).endpoints.create({ url });
    await expect(created).rejects.toMatchObject({ status: 503, reason: 'unexpected_answer' });
  });

  test('Retry-After is waited for, or thrown if it is long', async () => {
    const soon = await scripted([503, 200], { 'retry-after': '1' });
    const start = performance.now();
    await client({ url: soon.url }).orders.put('1', PRICE);
    expect(performance.now() - start).toBeGreaterThan(990);
    const late = await scripted([429, 200], { 'retry-after': '3600' });
    await expect(client({ url: late.url }).orders.put('1', PRICE)).rejects.toMatchObject({
      retry_after: 3600,
    });
  });
});

describe('waitFor', () => {
  test('waits for an order that does not exist yet, with one request for each revision', async () => {
    const { tangguh, asked } = watched();
    const waiting = tangguh.orders.waitFor('later', (order) => order.fulfillable);
    await client().orders.put('later', PRICE);
    await until(() => expect(asked).toHaveLength(2));
    await payFor('later');
    expect(await waiting).toMatchObject({ id: 'later', fulfillable: true });
    expect(asked).toHaveLength(2);
  });

  test('ends on its timeout, its signal or a wrong token', async () => {
    const wait = (tangguh, options) => tangguh.orders.waitFor('never', () => true, options);
    await expect(wait(client(), { timeout: 50 })).rejects.toMatchObject({ reason: 'timeout' });
    await expect(wait(client(), { signal: AbortSignal.abort('left') })).rejects.toBe('left');
    await expect(wait(client({ token: 'wrong' }), {})).rejects.toMatchObject({ status: 401 });
  });
});

describe('the feed', () => {
  async function readUntil(id, options, tangguh = client()) {
    const changes = [];
    for await (const change of tangguh.changes.follow(options)) {
      changes.push(change);
      if (change.resource.id === id) break;
    }
    return changes;
  }
  const idsOf = (changes) => changes.map(({ resource }) => resource.id);

  test('a reader that stops after any change misses none of the rest', async () => {
    for (const id of ['f1', 'f2', 'f3', 'f4']) await client().orders.put(id, PRICE);
    const changes = await readUntil('f4', { limit: 3 });
    expect(idsOf(changes).slice(-4)).toEqual(['f1', 'f2', 'f3', 'f4']);
    for (const [index, { cursor }] of changes.slice(0, -1).entries()) {
      const rest = idsOf(changes.slice(index + 1));
      const again = idsOf(await readUntil('f4', { cursor }));
      expect(again.slice(-rest.length)).toEqual(rest);
      expect(again.length - rest.length).toBeLessThan(3);
    }
  });

  test('goes on through a restart, and ends when its signal aborts', async () => {
    const { tangguh } = watched();
    const stop = new AbortController();
    const failed = Promise.withResolvers();
    const seen = [];
    const following = (async () => {
      const options = { signal: stop.signal, onRetry: failed.resolve };
      for await (const { resource } of tangguh.changes.follow(options)) seen.push(resource.id);
    })();
    await client().orders.put('before', PRICE);
    await until(() => expect(seen).toContain('before'));
    await service.stop();
    expect(await failed.promise).toBeInstanceOf(TangguhError);
    await service.start();
    await client().orders.put('after', PRICE);
    await until(() => expect(seen.slice(-2)).toEqual(['before', 'after']));
    stop.abort();
    await following;
    expect(new Set(seen).size).toBe(seen.length);
  });

  test('outlasts a 503 and a cut, says when it starts over, and throws a refusal', async () => {
    const answers = [
      () => new Response('', { status: 503 }),
      () => new Response(new ReadableStream({ start: (stream) => stream.error(new Error('cut')) })),
      () => Response.json({ data: [{}, {}], next_cursor: 'new', restarted: true }),
      () => Response.json({ reason: 'invalid_token' }, { status: 401 }),
    ];
    const feed = client({ fetch: async () => answers.shift()() }).changes.follow({ cursor: 'old' });
    expect((await feed.next()).value).toEqual({ cursor: null, restarted: true });
    expect((await feed.next()).value).toEqual({ cursor: 'new', restarted: false });
    await expect(feed.next()).rejects.toMatchObject({ status: 401 });
  });
});

describe('verify', () => {
  const OTHER = `whsec_${Buffer.alloc(32, 7).toString('base64')}`;
  const refusal = (reason) => expect.objectContaining({ status: 401, reason });

  test('agrees with standardwebhooks on a real delivery, during a rotation', async () => {
    const receiver = await subscribe(service, { event_types: ['order.fulfillable'] });
    const { secret } = await client().endpoints.rotateSecret(receiver.id);
    await client().orders.put('signed', { metadata: { title: 'Käse ☕' } });
    await payFor('signed');
    const [{ text: body, headers }] = await receiver.got(1);

    const expected = new Webhook(secret).verify(body, headers);
    expect(expected.resource.metadata.title).toBe('Käse ☕');
    expect(verify(body, headers, receiver.secret)).toEqual(expected);
    expect(verify(Buffer.from(` ${body}`).subarray(1), new Headers(headers), secret)).toEqual(
      expected,
    );
    expect(
      verify(await new Response(body).arrayBuffer(), headers, [OTHER, undefined, secret]),
    ).toEqual(expected);

    for (const [text, changed, key] of [
      [`${body} `, {}, secret],
      [body, {}, OTHER],
      [body, { 'webhook-id': 'msg_other' }, secret],
      [body, { 'webhook-timestamp': String(headers['webhook-timestamp'] - 1) }, secret],
      [body, { 'webhook-signature': 'v1,' }, secret],
    ]) {
      expect(() => new Webhook(key).verify(text, { ...headers, ...changed })).toThrow();
      expect(() => verify(text, { ...headers, ...changed }, key)).toThrow(
        refusal('invalid_signature'),
      );
    }
    expect(() => verify(body, {}, secret)).toThrow(refusal('missing_header'));
    expect(() => verify(expected, headers, secret)).toThrow(/not parsed/);
    for (const bad of ['', 'whsec_', undefined, []]) {
      expect(() => verify(body, headers, bad)).toThrow(/endpoint's secret/);
    }
  });

  test.each([-400, 400])('refuses a timestamp that is %i seconds off', (seconds) => {
    const at = new Date(Date.now() + seconds * 1000);
    const headers = {
      'Webhook-Id': 'm',
      'Webhook-Timestamp': String(Math.floor(at / 1000)),
      'Webhook-Signature': new Webhook(OTHER).sign('m', at, '{}'),
    };
    expect(() => verify('{}', headers, OTHER)).toThrow(refusal('stale_timestamp'));
    expect(verify('{}', headers, OTHER, { tolerance: 500 })).toEqual({});
  });
});
