import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { withSignatureKey } from '../../support/providers/midtrans.ts';
import type { Recording } from '../fixture.ts';
import { type Sender, sendWebhook, type Webhook } from '../senders.ts';
import { recordAnswers } from './record-answers.ts';
import { Release, waitUntil } from './release.ts';
import * as made from './webhooks.ts';

const FIRST_DAY = Date.parse('2026-03-02T00:00:00Z');
const TENTH_DAY = Date.parse('2026-03-11T00:00:00Z');
const SECRET = `whsec_${btoa('a made-up secret of the fixtures')}`;
/** Endpoints are left pointing at a port where nothing listens. */
const CLOSED_ADDRESS = '127.0.0.1:1';

/** Plays the endpoints and the providers' APIs. */
async function startPeers() {
  const server = createServer(({ url = '' }, response) => {
    const reply = (status: number, body: object, headers = {}) =>
      response.writeHead(status, headers).end(JSON.stringify(body));
    if (url.startsWith('/answer/')) return reply(Number(url.split('/')[2]), { from: 'the shop' });
    if (url === '/v2/tx-confirmed/status')
      return reply(200, withSignatureKey(made.CONFIRMED_TRANSACTION, SECRET));
    if (url.startsWith('/v1/events')) return reply(200, { data: [], has_more: false });
    // The long wait keeps these lookups from being due while the test reads the old answers.
    return reply(429, {}, { 'retry-after': '3600' });
  }).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function settingsOf(embedded: boolean): Record<string, string> {
  const settings: Record<string, string> = {
    RETENTION_DAYS: '7',
    RETRY_SCHEDULE: '1h,1h',
    DELIVERY_ALLOW_CIDRS: '127.0.0.0/8',
    SOURCES__STRIPE__API_KEY: 'made-up-api-key',
    SOURCES__MIDTRANS__CONFIRM: 'false',
    SOURCES__XENDIT__CONFIRM: 'false',
  };
  for (const [name, type] of Object.entries(made.SOURCE_TYPES)) {
    // An embedded database makes its own `demo` source and key, and keeps them in `secrets.env`.
    if (embedded && name === 'demo') continue;
    settings[`SOURCES__${name.toUpperCase()}__TYPE`] = type;
    settings[`SOURCES__${name.toUpperCase()}__SECRET`] = SECRET;
  }
  if (!embedded) settings.ENCRYPTION_KEY = 'made-up-encryption-key-of-the-fixtures';
  return settings;
}

/** Has the release in `folder` store some of everything, and calls `save` while it is stopped. */
export async function fill(
  folder: string,
  database: { DATABASE_URL: string } | { DATA_DIR: string },
  save: () => void,
): Promise<Recording> {
  const peers = await startPeers();
  const settings = settingsOf('DATA_DIR' in database);
  const apiUrls = Object.keys(made.SOURCE_TYPES).map((name) => [
    `SOURCES__${name.toUpperCase()}__API_URL`,
    `http://${peers}`,
  ]);
  const release = new Release(folder, { ...settings, ...database, ...Object.fromEntries(apiUrls) });
  await release.start(FIRST_DAY);

  const senders: Record<string, Sender> = Object.fromEntries(
    Object.entries(made.SOURCE_TYPES).map(([name, type]) => [name, { type, secret: SECRET }]),
  );
  if ('DATA_DIR' in database) {
    const generated = parseEnv(readFileSync(join(database.DATA_DIR, 'secrets.env'), 'utf8'));
    senders.demo!.secret = generated.SOURCES__DEMO__SECRET!;
  }
  const webhooks: Webhook[] = [];
  const published: object[] = [];
  const endpointSecrets: Record<string, string[]> = {};

  async function send(webhook: Webhook) {
    const answer = await sendWebhook(release.url, senders[webhook.source]!, webhook, release.now());
    assert(answer.ok, JSON.stringify(answer));
    if (answer.reason !== 'duplicate') webhooks.push(webhook);
  }
  async function play(list: Webhook[]) {
    for (const webhook of list) await send(webhook).then(() => release.settled());
  }
  async function publish(event_id: string) {
    const message = { event_type: 'parcel.sent', event_id, resource: { id: 77, order_id: 'old' } };
    await release.api('POST', '/v1/messages', message);
    published.push(message);
  }
  async function addEndpoint(status: number, options: object): Promise<string> {
    const url = `http://${peers}/answer/${status}`;
    const { id, secret } = await release.api('POST', '/v1/endpoints', { url, ...options });
    endpointSecrets[id] = [secret];
    return id;
  }
  const list = async (path: string) => (await release.api('GET', path)).data;
  const attempted = (id: string) =>
    waitUntil('each delivery has had an attempt', async () => {
      const pending = await list(`/v1/deliveries?endpoint_id=${id}&status=pending`);
      return pending.every(
        ({ next_attempt_at }) => Date.parse(next_attempt_at) > release.now() + 6e5,
      );
    });

  const healthy = await addEndpoint(200, {
    event_types: ['order.paid', 'parcel.*', 'raw.github.*'],
  });
  await play(made.OLD);
  await publish('parcel-pruned');
  await attempted(healthy);
  await release.stop();

  await release.start(TENTH_DAY);
  await waitUntil('the old data is pruned', async () => !(await list('/v1/deliveries')).length);
  const refusing = await addEndpoint(400, { event_types: ['payment.reversed'] });
  const failing = await addEndpoint(503, {
    event_types: ['order.open', 'parcel.*', 'raw.github.*'],
    description: 'Is down, and has its secret rotated',
    max_concurrency: 4,
    retry_client_errors: true,
  });
  await addEndpoint(200, {
    url: `http://shop:made-up-password@${CLOSED_ADDRESS}/hook`,
    event_types: ['invoice.paid'],
    rate_limit: 100,
    enabled: false,
  });

  await play(made.RECENT.slice(0, 1));
  const asOf = new Date(release.now()).toISOString();
  await play([...made.RECENT.slice(1), made.CONFIRMED]);
  await waitUntil(
    'Midtrans has confirmed',
    async () => !(await list('/v1/events?status=pending')).length,
  );
  await play(made.AWAITING_LOOKUP);
  await waitUntil('the lookups have failed', async () =>
    (await list('/v1/events?status=pending')).every(({ details }) => details?.includes('429')),
  );
  await release.api('POST', `${made.RECONCILED_PATH}/reconcile`);
  await publish('parcel-77');
  // Two rejections: a wrong secret, and an old timestamp.
  await sendWebhook(
    release.url,
    { type: 'stripe', secret: 'wrong' },
    made.AWAITING_LOOKUP[1]!,
    release.now(),
  );
  await sendWebhook(release.url, senders.demo!, made.UNPROJECTED, FIRST_DAY);

  for (const id of [healthy, refusing, failing]) await attempted(id);
  await release.api('POST', '/v1/erasures', { customer_id: 'cus_erased' });
  const { secret } = await release.api('POST', `/v1/endpoints/${failing}/rotate-secret`);
  endpointSecrets[failing]!.push(secret);
  for (const id of [healthy, refusing, failing]) {
    await release.api('PATCH', `/v1/endpoints/${id}`, { url: `http://${CLOSED_ADDRESS}/hook` });
    await attempted(id);
  }
  await release.stop();

  await release.start(release.now(), { holdProjector: true });
  const answers = await recordAnswers(release, asOf);
  await send(made.UNPROJECTED);
  const [waiting] = await list(`/v1/events?resource_id=${made.UNPROJECTED_ID}`);
  assert.equal(waiting.status, 'pending', 'preload.ts did not hold the projector');
  await release.stop();
  const stoppedAt = release.now();
  save();

  await release.start(stoppedAt);
  await release.settled();
  const path = `/v1/invoices/demo/${made.UNPROJECTED_ID}`;
  const answer = await release.answer('GET', path);
  await release.stop();

  return {
    stoppedAt,
    settings,
    senders,
    webhooks,
    published,
    endpointSecrets,
    erased: { text: made.ERASED_TEXT, source: 'demo', event: made.ABOUT_ERASED_ORDER },
    lookups: made.LOOKUPS,
    answers,
    unprojected: { resourceId: made.UNPROJECTED_ID, path, answer },
  };
}
