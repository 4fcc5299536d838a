// A user's program. package.test.ts type-checks and runs it beside the installed tarball.
import { type Order, Tangguh, TangguhError, verify } from 'tangguh-client';

export async function sell(url: string, token: string): Promise<unknown[]> {
  const tangguh = new Tangguh({ url, token });
  const paid = tangguh.orders.waitFor('1001', (order) => order.fulfillable);
  await tangguh.orders.put('1001', { amount: '19.99', currency: 'USD' });
  await tangguh.orders.recordPayment('1001', { amount: '19.99' }, { idempotency_key: 'cash-1' });
  const seen: unknown[] = [(await paid).payment_status];

  for await (const order of tangguh.orders.all({ fulfillable: true })) seen.push(order.amount_paid);
  for await (const change of tangguh.changes.follow({ kind: 'order' })) {
    if (change.kind === 'order' && !change.removed) seen.push(change.resource.fulfillable);
    break;
  }
  seen.push((await tangguh.entitlements.list({ user_id: 'u' })).data.length);
  await tangguh.orders
    .get('none')
    .catch((error) => seen.push(error instanceof TangguhError && error.reason));
  return seen;
}

export function receive(body: string, headers: Headers): Order | number | undefined {
  const message = verify<{ 'parcel.sent': { weight: number } }>(body, headers, 'whsec_');
  if (message.event_type === 'order.fulfillable') return message.resource;
  if (message.event_type === 'parcel.sent') return message.resource.weight;
  // @ts-expect-error: a payment is no order
  if (message.event_type === 'payment.succeeded') return message.resource;
  // @ts-expect-error: there is no such type
  if (message.event_type === 'order.fulfilable') return 0;
  return undefined;
}

export async function mistakes(tangguh: Tangguh): Promise<void> {
  // @ts-expect-error: the key is required
  await tangguh.orders.recordPayment('1', { amount: '1' });
  // @ts-expect-error: a payment's id is within its source
  await tangguh.payments.get('pi_1');
  // @ts-expect-error: there is no such status
  await tangguh.orders.list({ payment_status: 'payed' });
  // @ts-expect-error: there is no such field
  await tangguh.orders.put('1', { price: '1' });
  // @ts-expect-error: CSV has a call of its own
  await tangguh.orders.list({ format: 'csv' });
  // @ts-expect-error: the body must not be parsed
  verify({}, {}, 'whsec_');
}
