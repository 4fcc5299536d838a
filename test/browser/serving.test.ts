import { expect, test } from 'vitest';
import { useService } from '../support/service.ts';

const service = useService({ shop: { TYPE: 'envelope' } });

test.each(['/', '/orders', '/orders/INV%2F2026%2F08%20%231', '/events/shop/evt.1', '/search?q=1'])(
  '%s is the dashboard, under a strict policy and with no token',
  async (path) => {
    const { status, headers, text } = await service.fetch(path);

    expect(status).toBe(200);
    expect(headers.get('content-type')).toBe('text/html; charset=utf-8');
    expect(headers.get('cache-control')).toBe('no-store');
    expect(headers.get('content-security-policy')).toContain("default-src 'none'");
    expect(headers.get('content-security-policy')).not.toMatch(/unsafe|\*|https?:|data:/);
    expect(text).toMatch(/<script type="module" [^>]*src="\/assets\//);
  },
);

test('each file that the page names is served, to be cached for good', async () => {
  const paths = (await service.fetch('/')).text.match(/\/assets\/[^"]+/g)!;

  expect(paths).toHaveLength(3);
  for (const path of paths) {
    const { status, headers } = await service.fetch(path);
    expect([status, headers.get('cache-control')]).toEqual([
      200,
      'public, max-age=31536000, immutable',
    ]);
  }
});

test.each([
  ['GET', '/v1/nothing'],
  ['GET', '/webhooks/shop'],
  ['GET', '/health/nothing'],
  ['GET', '/nothing'],
  ['GET', '/assets/nothing.js'],
  ['POST', '/'],
  ['POST', '/events'],
])('%s %s keeps its JSON 404', async (method, path) => {
  const { status, body } = await service.fetch(path, { method });

  expect([status, body.reason]).toEqual([404, 'not_found']);
});

test('a name that leads out of the assets is refused', async () => {
  const { status, body } = await service.fetch('/assets/..%2F..%2Fsrc%2Fmain.js');

  expect([status, body.ok]).toEqual([400, false]);
});
