import { expect, test } from 'vitest';
import { identifyEvent } from '../../src/providers/identify-event.ts';
import { Payload } from '../../src/providers/payload.ts';
import { sourceOf } from '../support/providers/source.ts';

test.each([
  [{ payment_status: 1 }, 'data.payment_status must be text'],
  [{ payment_status: 1, amount_paid: [] }, 'data.amount_paid must be a number'],
  [{ payment_status: 1, paid_at: 'soon' }, 'data.paid_at must be a time'],
])('the refusal of an order with %j says "%s"', (members, details) => {
  const body = { id: 'evt_1', type: 'order.updated', data: { id: '1', ...members } };
  const payload = new Payload(Buffer.from(JSON.stringify(body)));
  expect(() => identifyEvent(sourceOf('timestamped'), payload)).toThrow(details);
});
