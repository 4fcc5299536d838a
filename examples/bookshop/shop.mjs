// The application's side: verify, compare what was paid with the price, and act once per key.
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';

export const book = { title: 'The Tide Tables', price: '89000.00', currency: 'IDR', stock: 12 };
export const receipts = [];

// In a real shop this is a unique column, written in the transaction that takes the stock.
const handled = new Set();

function onOrderPaid({ idempotency_key, resource: order }) {
  if (order.currency !== book.currency || Number(order.amount_paid) < Number(book.price)) {
    return `order ${order.id} paid ${order.amount_paid}, which is not the price`;
  }
  if (handled.has(idempotency_key)) return `${idempotency_key} was handled before`;
  handled.add(idempotency_key);
  book.stock -= 1;
  receipts.push(order.id);
  return `order ${order.id} is paid: took one copy and sent a receipt`;
}

export function createShop(secret) {
  return createServer(async (request, response) => {
    let message;
    try {
      message = new Webhook(secret).verify(await buffer(request), request.headers);
    } catch {
      return response.writeHead(401).end();
    }
    if (message.event_type === 'order.paid') console.log(`Shop: ${onOrderPaid(message)}`);
    return response.writeHead(204).end();
  });
}
