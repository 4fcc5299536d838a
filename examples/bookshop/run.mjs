// Order 1001 is one book. Its payment comes twice, and the shop is down for the first delivery.
import { createHmac, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { book, createShop, receipts } from './shop.mjs';
import { startTangguh } from './tangguh.mjs';

const gatewaySecret = randomBytes(24).toString('hex');
const tangguh = await startTangguh({
  RETRY_SCHEDULE: '1s,2s,4s,8s',
  SOURCES__GATEWAY__TYPE: 'timestamped',
  SOURCES__GATEWAY__SECRET: gatewaySecret,
});

async function gatewaySends(event) {
  const body = JSON.stringify(event);
  const now = Math.floor(Date.now() / 1000);
  const signature = createHmac('sha256', gatewaySecret).update(`${now}.${body}`).digest('hex');
  const headers = { 'x-timestamp': now, 'x-signature': signature };
  const answer = await fetch(`${tangguh.url}/webhooks/gateway`, { method: 'POST', headers, body });
  console.log(`Gateway: sent the payment, and Tangguh answered "${(await answer.json()).reason}"`);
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

let shop;
try {
  const port = await freePort();
  const endpoint = { url: `http://127.0.0.1:${port}/webhooks`, event_types: ['order.paid'] };
  const { secret } = await tangguh.api('POST', '/v1/endpoints', endpoint);
  console.log(`Order 1001 is one copy of "${book.title}" at Rp89,000. Stock: ${book.stock}.\n`);

  const data = { id: 'pay_1', order_id: '1001', amount: 89000, currency: 'IDR' };
  const payment = { id: 'evt_1', type: 'payment.succeeded', data };
  await gatewaySends(payment);
  await gatewaySends(payment);

  const { id, last_error } = await deliveryOnce(({ attempt_count }) => attempt_count > 0);
  console.log(`Tangguh: the shop is down (${last_error}), so order.paid will be sent again`);

  console.log('Shop: back up');
  shop = createShop(secret).listen(port, '127.0.0.1');
  await deliveryOnce(({ status }) => status === 'delivered');

  console.log('Tangguh: sending it once more, as it would if the answer had been lost');
  await tangguh.api('POST', `/v1/deliveries/${id}/retry`);
  await deliveryOnce(({ status }) => status === 'delivered');

  console.log(`\nStock: ${book.stock}. Receipts sent: ${receipts.length}.`);
} finally {
  await tangguh.stop();
  shop?.close();
}
