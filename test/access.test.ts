import { expect, test } from 'vitest';
import { envelope } from './support/events.ts';
import { useService } from './support/service.ts';

const service = useService({ replay: { TYPE: 'envelope' } });

/** Every route that Express has, whether or not the API reference lists it. */
function routes(): { method: string; path: string }[] {
  const { stack } = service.server!.app.getHttpAdapter().getInstance().router;
  return stack.flatMap(({ route }) =>
    Object.keys(route?.methods ?? {}).map((method) => ({
      method: method.toUpperCase(),
      path: route.path,
    })),
  );
}

test('only these routes answer without a token', async () => {
  const open = [];
  for (const { method, path } of routes()) {
    const { body } = await service.api(method, path.replace(/[:*]\w+|[{}]/g, '1'), undefined, '');
    if (body?.reason !== 'invalid_token') open.push(`${method} ${path}`);
  }
  // The dashboard's pages are all one static file, which asks for the token itself.
  expect(open.filter((route) => !route.endsWith('{/*rest}')).sort()).toEqual([
    'GET /',
    'GET /assets/:name',
    'GET /docs',
    'GET /docs/start.js',
    'GET /docs/swagger-ui-bundle.js',
    'GET /docs/swagger-ui.css',
    'GET /health',
    'GET /health/live',
    'GET /health/ready',
    'GET /openapi.json',
    'POST /webhooks/:source',
  ]);
});

test('a source named "replay" takes events through the API', async () => {
  const event = envelope('order.created', { id: '7' });

  const answer = await service.api('POST', '/v1/sources/replay/events', event);
  await service.settled();

  expect(answer.body).toMatchObject({ reason: 'queued', event_id: event.event_id });
  expect(await service.get('/v1/orders/7')).toMatchObject({ last_event_id: event.event_id });
});
