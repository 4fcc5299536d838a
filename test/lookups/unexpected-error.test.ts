import { expect, test } from 'vitest';
import { until } from '../support/client.ts';
import { mockXendit } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { becomes } from '../support/providers/shortcuts.ts';
import { useService } from '../support/service.ts';

const API_KEY = 'key-that-must-stay-secret';
const api = await useMock(mockXendit('another-key'));
const shop = useService({
  faulty: { TYPE: 'custom', MODULE: 'test/lookups/faulty-provider.ts', API_URL: api.url, API_KEY },
  refused: { TYPE: 'xendit', API_URL: api.url, API_KEY },
});
const logged = (source: string, level: string) =>
  shop.logs.filter((line) => line.source === source && line.level === level);

test('a bug in a lookup is logged with its stack and without the API key', async () => {
  const { body } = await shop.post('faulty', shop.sign('faulty', { id: 'p1' }));
  await becomes(shop, `events/faulty/${body.event_id}`, {
    status: 'pending',
    details: expect.stringContaining('will be tried again: cannot encode [key]'),
  });
  expect(logged('faulty', 'error')[0]).toMatchObject({
    type: 'payment',
    id: 'p1',
    details: 'cannot encode [key]',
    stack: expect.stringMatching(/^TypeError: cannot encode \[key\]\n.*faultyAuthorization/),
  });
  expect(JSON.stringify(shop.logs)).not.toContain(API_KEY);
});

test("a provider's refusal is expected, so it is only a warning with no stack", async () => {
  await shop.api('POST', '/v1/orders/1/reconcile');
  await until(() => expect(logged('refused', 'warn')).not.toEqual([]));
  expect(logged('refused', 'warn')[0]).not.toHaveProperty('stack');
  expect(logged('refused', 'error')).toEqual([]);
});
