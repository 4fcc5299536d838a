// All that the shop knows of payments. In your application, import from 'tangguh-client'.
import { Tangguh } from '#tangguh-client';

export function connectPayments({ url, token }) {
  const tangguh = new Tangguh({ url, token });
  return {
    statePrice: (id, price) => tangguh.orders.put(id, price),
    cancel: (id) => tangguh.orders.put(id, { status: 'canceled' }),

    /** For the thank-you page, which the buyer can reach before the gateway's webhook comes. */
    async isPaid(id, timeout) {
      const paid = tangguh.orders.waitFor(id, (order) => order.fulfillable, { timeout });
      return paid.then(Boolean, (error) =>
        error.reason === 'timeout' ? false : Promise.reject(error),
      );
    },

    /** Runs beside the shop. After a stop, it goes on from the cursor that it stored. */
    async shipPaidOrders(store, signal) {
      const changes = tangguh.changes.follow({ kind: 'order', cursor: store.cursor, signal });
      for await (const { resource: order, cursor } of changes) {
        if (order.fulfillable) await store.shipOnce(order.id);
        store.cursor = cursor;
      }
    },
  };
}
