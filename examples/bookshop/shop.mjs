// The application's side: verify, and ship once per key of `order.fulfillable`.
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';

export const book = { title: 'The Tide Tables', price: '89000.00', currency: 'IDR', stock: 12 };
export const receipts = [];

// In a real shop this is a unique column, written in the transaction that takes the stock.
const handled = new Set();

function onFulfillable({ idempotency_key, resource: order }) {
  if (handled.has(idempotency_key)) return `${idempotency_key} was handled before`;
  handled.add(idempotency_key);
  book.stock -= 1;
  receipts.push(order.id);
  return `order ${order.id} can be shipped: took one copy and sent a receipt`;
}

export function createShop(secret) {
  return createServer(async (request, response) => {
    let message;
    try {
      message = new Webhook(secret).verify(await buffer(request), request.headers);
    } catch {
      return response.writeHead(401).end();
    }
    if (message.event_type === 'order.fulfillable') console.log(`Shop: ${onFulfillable(message)}`);
    return response.writeHead(204).end();
  });
}
