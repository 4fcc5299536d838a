import { expect, test } from 'vitest';
import { ADMIN_TOKEN } from '../support/environment.ts';
import { envelope } from '../support/events.ts';
import { useService } from '../support/service.ts';
import { subscribe } from './receiver.ts';

const service = useService({ shop: { TYPE: 'envelope' } });
const ids = `${'ab'.repeat(16)}-${'cd'.repeat(8)}`;

test.each([
  [`00-${ids}-01`, `00-${ids}-01`],
  [`01-${ids}-00-more`, `00-${ids}-00`],
  [`00-${ids}-01-more`, undefined],
  [`ff-${ids}-01`, undefined],
  [`00-${'0'.repeat(32)}-${'cd'.repeat(8)}-01`, undefined],
])('the messages of a request with traceparent %s carry %s', async (traceparent, expected) => {
  const receiver = await subscribe(service, { event_types: ['invoice.paid', 'raw.*', 'parcel.*'] });
  const invoice = { id: crypto.randomUUID(), amount: 150000, currency: 'IDR' };
  const { body, headers } = service.sign('shop', envelope('invoice.paid', invoice));
  await service.post('shop', { body, headers: { ...headers, traceparent } });
  await service.fetch('/v1/messages', {
    method: 'POST',
    headers: { authorization: `Bearer ${ADMIN_TOKEN}`, traceparent },
    body: JSON.stringify({ event_type: 'parcel.sent', resource: {} }),
  });
  for (const { headers, text } of await receiver.got(3)) {
    expect(headers.traceparent).toBe(expected);
    expect(text).not.toContain('traceparent');
  }
});
