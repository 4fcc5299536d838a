// Plays three buyers and the gateway.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { startTangguh } from '../start-tangguh.mjs';
import { connectPayments } from './payments.mjs';
import { book, createShop, store } from './shop.mjs';

await using tangguh = await startTangguh();
const payments = connectPayments(await tangguh.accessFor('bookshop', 'app'));
await using shop = createShop(payments).listen(0, '127.0.0.1');
await once(shop, 'listening');

async function visit(method, path) {
  const answer = await fetch(`http://127.0.0.1:${shop.address().port}${path}`, { method });
  const text = await answer.text();
  console.log(`Buyer: ${method} ${path} → ${text}`);
  return text;
}

const pay = (id, type = 'payment_intent.succeeded') =>
  tangguh.send(`${type} --order ${id} --amount ${book.price.amount} --currency USD`);

/** Runs the warehouse until it has shipped an order. */
async function shipUntil(id) {
  const stop = new AbortController();
  const running = payments.shipPaidOrders(store, stop.signal);
  while (store.orders.get(id) !== 'shipped') await Promise.race([running, sleep(20)]);
  stop.abort();
  await running;
}

console.log(`"${book.title}" costs $${book.price.amount}. Stock: ${store.stock}.`);

console.log('\nThe first buyer is on the thank-you page before the webhook comes.');
const first = await visit('POST', '/orders');
await Promise.all([visit('GET', `/orders/${first}/thanks`), pay(first), shipUntil(first)]);

console.log(
  '\nThe warehouse is down. The second buyer cancels, and then pays. The first gets $5 back.',
);
const second = await visit('POST', '/orders');
await visit('POST', `/orders/${second}/cancel`);
await pay(second);
await tangguh.send(`refund.created --order ${first} --amount 5 --currency USD`);

console.log(
  '\nThe third buyer pays, and the gateway tells of it twice. Then the warehouse is back.',
);
const third = await visit('POST', '/orders');
await pay(third);
await pay(third, 'charge.succeeded');
await shipUntil(third);

const { attention } = await tangguh.admin.orders.get(second);
console.log(`\nOrder ${second} is flagged ${attention}. Stock: ${store.stock}.`);
