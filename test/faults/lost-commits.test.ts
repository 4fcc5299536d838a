import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { until } from '../support/client.ts';
import { useService } from '../support/service.ts';
import { SHOP } from './support/load.ts';

const service = useService(SHOP);

test('an attempt from before a failover does not settle the delivery that now has its id', async () => {
  const waiting: ServerResponse[] = [];
  const receiver = createServer((_, response) => waiting.push(response)).listen(0, '127.0.0.1');
  onTestFinished(() => void receiver.close());
  await once(receiver, 'listening');
  const url = `http://127.0.0.1:${(receiver.address() as { port: number }).port}`;
  await service.api('POST', '/v1/endpoints', { url });
  await service.api('POST', '/v1/messages', { event_type: 'a.b', resource: {}, event_id: 'old' });
  await until(() => expect(waiting).toHaveLength(1));

  // As a standby that never had the first message numbers its next one.
  await service.sql(`UPDATE tangguh.messages SET event_id = 'new', created_at = created_at + '1s';
    UPDATE tangguh.deliveries SET created_at = created_at + '1s'`);
  waiting[0]!.end();

  await until(() => expect(waiting).toHaveLength(2));
  expect(waiting[1]!.req.headers['x-webhook-id']).toBe('new');
  waiting[1]!.end();
  await until(async () => expect((await service.get('/v1/stats')).deliveries.delivered).toBe(1));
});
