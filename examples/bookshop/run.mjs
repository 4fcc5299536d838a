// Order 1001 is one book. Its payment comes twice, and the shop is down for the first delivery.
// Order 1002 is canceled before its payment comes.
import { createHmac, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { book, createShop, receipts } from './shop.mjs';
import { startTangguh } from './tangguh.mjs';

const secrets = { shop: randomBytes(24).toString('hex'), gateway: randomBytes(24).toString('hex') };
await using tangguh = await startTangguh({
  RETRY_SCHEDULE: '1s,2s,4s,8s',
  SOURCES__SHOP__TYPE: 'timestamped',
  SOURCES__SHOP__SECRET: secrets.shop,
  SOURCES__GATEWAY__TYPE: 'timestamped',
  SOURCES__GATEWAY__SECRET: secrets.gateway,
});

async function send(source, type, data) {
  const body = JSON.stringify({ id: `${type}:${data.id}`, type, data });
  const now = Math.floor(Date.now() / 1000);
  const signature = createHmac('sha256', secrets[source]).update(`${now}.${body}`).digest('hex');
  const headers = { 'x-timestamp': now, 'x-signature': signature };
  const answer = await fetch(`${tangguh.url}/webhooks/${source}`, {
    method: 'POST',
    headers,
    body,
  });
  const { reason } = await answer.json();
  console.log(
    `${source === 'shop' ? 'Shop' : 'Gateway'}: sent ${type} for ${data.order_id ?? data.id}, and Tangguh answered "${reason}"`,
  );
}

async function deliveryOnce(isReady) {
  for (let tries = 0; tries < 600; tries++) {
    const [delivery] = (await tangguh.api('GET', '/v1/deliveries')).data;
    if (delivery && isReady(delivery)) return delivery;
    await sleep(50);
  }
  throw new Error('the delivery did not get that far');
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

const port = await freePort();
const endpoint = { url: `http://127.0.0.1:${port}/webhooks`, event_types: ['order.fulfillable'] };
const { secret } = await tangguh.api('POST', '/v1/endpoints', endpoint);
console.log(`Each order is one copy of "${book.title}" at Rp89,000. Stock: ${book.stock}.\n`);

// The shop states each order's price, so that Tangguh can tell when it is covered.
const price = { amount: book.price, currency: book.currency };
const pay = (order_id) =>
  send('gateway', 'payment.succeeded', { id: `pay_${order_id}`, order_id, ...price });

await send('shop', 'order.created', { id: '1002', ...price });
await send('shop', 'order.canceled', { id: '1002' });
await pay('1002');

await send('shop', 'order.created', { id: '1001', ...price });
await pay('1001');
await pay('1001');

const { id, last_error } = await deliveryOnce(({ attempt_count }) => attempt_count > 0);
console.log(`Tangguh: the shop is down (${last_error}), so order.fulfillable will be sent again`);

console.log('Shop: back up');
await using _shop = createShop(secret).listen(port, '127.0.0.1');
await deliveryOnce(({ status }) => status === 'delivered');

console.log('Tangguh: sending it once more, as it would if the answer had been lost');
await tangguh.api('POST', `/v1/deliveries/${id}/retry`);
await deliveryOnce(({ status }) => status === 'delivered');

const { attention } = await tangguh.api('GET', '/v1/orders/1002');
console.log(`Tangguh: order 1002 is not fulfillable, and is flagged ${attention}`);
console.log(`\nStock: ${book.stock}. Receipts sent: ${receipts.length}.`);
