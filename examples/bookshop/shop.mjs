// The rest of the shop. It has no webhook handler.
import { createServer } from 'node:http';

export const book = { title: 'The Tide Tables', price: { amount: '19.99', currency: 'USD' } };

/** Stands in for the shop's database. */
export const store = {
  stock: 12,
  cursor: null,
  /** By order id: `placed` or `shipped`. */
  orders: new Map(),

  /** In a real shop, one transaction changes the order's row and the stock. */
  shipOnce(id) {
    if (this.orders.get(id) !== 'placed') return;
    this.orders.set(id, 'shipped');
    this.stock -= 1;
    console.log(`Warehouse: shipped order ${id}`);
  },
};

export function createShop(payments) {
  async function answer({ method, url }) {
    const [, id, action] = /^\/orders(?:\/(\d+)\/(thanks|cancel))?$/.exec(url) ?? [];
    if (method === 'POST' && url === '/orders') {
      const id = String(1001 + store.orders.size);
      store.orders.set(id, 'placed');
      await payments.statePrice(id, book.price);
      // A real shop now sends the buyer to its gateway, with this id as the `order_id`.
      return id;
    }
    if (!store.orders.has(id)) return undefined;
    if (action === 'thanks') {
      return (await payments.isPaid(id, 20_000)) ? 'Thank you, it is paid' : 'It is not paid yet';
    }
    return method === 'POST' ? (await payments.cancel(id)).status : undefined;
  }

  return createServer((request, response) => {
    answer(request).then(
      (text) => response.writeHead(text ? 200 : 404).end(text),
      () => response.writeHead(503).end(),
    );
  });
}
