import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readSources } from '../src/ingestion/sources/read-sources.ts';
import { Receiver } from './delivery/receiver.ts';
import { Client, until } from './support/client.ts';
import { freshDatabase } from './support/database.ts';
import { ADMIN_TOKEN, environmentOf, SECRET } from './support/environment.ts';
import { envelope } from './support/events.ts';
import { Program } from './support/process.ts';
import { transaction } from './support/providers/midtrans.ts';
import { mockMidtrans } from './support/providers/mock-apis.ts';
import { useMock } from './support/providers/mock-server.ts';

const api = await useMock(mockMidtrans(SECRET));
const SOURCES = { shop: { TYPE: 'envelope' }, midtrans: { TYPE: 'midtrans', API_URL: api.url } };
const [TRACE, PARENT] = ['ab'.repeat(16), 'cd'.repeat(8)];
const traceparent = `00-${TRACE}-${PARENT}-01`;

/** A collector that keeps what it is sent, and answers unless it `hangs`. */
async function collector(hangs = false) {
  const requests: { headers: object; body: Buffer }[] = [];
  const server = createServer(async (request, response) => {
    requests.push({ headers: request.headers, body: Buffer.concat(await request.toArray()) });
    if (!hangs) response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { requests, url: `http://127.0.0.1:${server.address().port}` };
}

/** Starts the real program, since the SDK reads the process's environment. */
async function serve(dotEnv: Record<string, string>, more = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'tangguh-tracing-'));
  writeFileSync(
    join(cwd, '.env'),
    Object.entries(dotEnv)
      .map((pair) => pair.join('='))
      .join('\n'),
  );
  const environment = environmentOf(SOURCES, {
    ...(await freshDatabase()),
    RETRY_SCHEDULE: '10ms',
    ...more,
  });
  const program = new Program(['serve'], environment, cwd);
  onTestFinished(async () => {
    await program.stop('SIGKILL');
    rmSync(cwd, { recursive: true });
  });
  const client = new Client(await program.ready(), await readSources(environment));
  const send = (source: string, event: object, header = traceparent) => {
    const { body, headers } = client.sign(source, event);
    return client.post(source, { body, headers: { ...headers, traceparent: header } });
  };
  const subscribe = async (event_types: string[], reply?: Receiver['reply']) => {
    const receiver = await new Receiver(reply).listen();
    const { body } = await client.api('POST', '/v1/endpoints', { url: receiver.url, event_types });
    return Object.assign(receiver, { secret: body.secret });
  };
  return { program, client, send, subscribe };
}

const paid = (id: string) => envelope('order.paid', { id, name: 'Ann Marker' });
const idsOf = ({ headers }) => headers.traceparent.split('-').slice(1, 3);

test('with no collector the SDK is not loaded, and the trace goes on through lookups, writes and retries', async () => {
  const noSdk = `import{registerHooks as r}from'node:module';r({resolve(s,c,n){if(s.includes('@opentelemetry/')&&!s.endsWith('/api'))throw Error(s);return n(s,c)}})`;
  const { program, client, send, subscribe } = await serve(
    {},
    { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(noSdk)}` },
  );
  const receiver = await subscribe(['order.paid', 'order.shipped'], ({ body }) =>
    body.delivery_attempt === 1 ? 500 : 200,
  );
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, traceparent };
  for (const id of ['notified', 'asked']) api.transactions.put(transaction(id, 'settlement'));
  await send('midtrans', transaction('notified', 'settlement'));
  await client.fetch('/v1/orders/asked/reconcile', { method: 'POST', headers });
  await client.fetch('/v1/orders/put', { method: 'PUT', headers, body: '{"status":"shipped"}' });

  for (const { headers } of await receiver.got(6)) expect(headers.traceparent).toBe(traceparent);
  await until(() =>
    expect(
      program.stdout.match(new RegExp(`"trace_id":"${TRACE}".*"msg":"attempt"`, 'g')),
    ).toHaveLength(6),
  );
});

test('one trace shows the way from a notification to its delivery', async () => {
  const { url, requests } = await collector();
  const { program, client, send, subscribe } = await serve({
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_EXPORTER_OTLP_HEADERS: 'x-team=payments',
    OTEL_SERVICE_NAME: 'till',
  });
  const receiver = await subscribe(['order.paid']);
  api.transactions.put(transaction('spans', 'settlement'));
  await send('midtrans', transaction('spans', 'settlement'));
  await receiver.got(1);
  await send('shop', paid('unsampled'), `00-${'ef'.repeat(16)}-${PARENT}-00`);
  await receiver.got(2);
  await client.send('shop', paid('Marker'));
  const [delivered, unsampled, untraced] = await receiver.got(3);
  await client.get('/v1/orders/Marker');
  await until(() => expect(program.stdout.match(/"msg":"attempt"/g)).toHaveLength(3));
  expect(await program.stop('SIGTERM')).toBe(0);

  const exported = requests.flatMap(({ body }) => JSON.parse(body.toString()).resourceSpans);
  expect(requests[0]!.headers).toMatchObject({ 'x-team': 'payments' });
  expect(exported[0].resource.attributes).toContainEqual({
    key: 'service.name',
    value: { stringValue: 'till' },
  });
  const spans = exported.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans));
  const pathTo = (id: string): string => {
    const span = spans.find(({ spanId }) => spanId === id);
    return span ? `${pathTo(span.parentSpanId)} > ${span.name}` : (id ?? 'root');
  };
  const pathsIn = (trace: string) =>
    spans
      .filter(({ traceId }) => traceId === trace)
      .map(({ spanId }) => pathTo(spanId))
      .sort();
  const webhook = `${PARENT} > POST /webhooks/:source`;
  expect(pathsIn(TRACE)).toEqual([
    webhook,
    `${webhook} > lookup`,
    `${webhook} > lookup > attempt`,
    `${webhook} > lookup > projection`,
    `${webhook} > projection`,
  ]);
  expect(pathTo(idsOf(delivered)[1])).toBe(`${webhook} > lookup > attempt`);
  expect(pathTo(idsOf(untraced)[1])).toBe('root > POST /webhooks/:source > attempt');
  expect(unsampled!.headers.traceparent).toMatch(/^00-(ef){16}-.*-00$/);
  expect(pathsIn('ef'.repeat(16))).toEqual([]);
  expect(spans.map(({ name }) => name)).toContain('GET /v1/orders/:id');
  for (const secret of ['Marker', SECRET, ADMIN_TOKEN, receiver.secret]) {
    expect(JSON.stringify(exported)).not.toContain(secret);
  }
});

test('a collector that hangs delays neither a delivery nor the end of a replica', async () => {
  const { url, requests } = await collector(true);
  const { program, send, subscribe } = await serve({
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_EXPORTER_OTLP_TIMEOUT: '600000',
  });
  const receiver = await subscribe(['order.paid']);
  await send('shop', paid('1'));
  await until(() => expect(requests).not.toEqual([]));
  expect(requests[0]!.headers).toMatchObject({ 'content-type': 'application/x-protobuf' });
  expect(requests[0]!.body.includes(Buffer.from(TRACE, 'hex'))).toBe(true);

  await send('shop', paid('2'));
  await receiver.got(2);
  expect(await program.stop('SIGTERM')).toBe(0);
});
