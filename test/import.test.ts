import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { announced } from './support/changes.ts';
import { command, importEvents } from './support/commands.ts';
import { temporaryFolder } from './support/database.ts';
import { ADMIN_TOKEN } from './support/environment.ts';
import { at, envelope } from './support/events.ts';
import { useService } from './support/service.ts';

const service = useService(
  { shop: { TYPE: 'envelope' }, svix: { TYPE: 'standard' }, code: { TYPE: 'github' } },
  { MAX_BODY_BYTES: '100000' },
);

function importFile(source, content) {
  const file = join(temporaryFolder(), 'events.ndjson');
  writeFileSync(file, content);
  return command(service, 'import', source, file, '--json');
}
const standard = (id) => ({ type: 'invoice.paid', timestamp: at(0), data: { id } });

test('the token stands in for a signature, and notify=false keeps the change quiet', async () => {
  const changes = announced(service);
  const loud = envelope('order.created', { id: 'loud' });
  const answers = [
    await service.api('POST', '/v1/events/shop', loud),
    await service.api('POST', '/v1/events/shop', loud),
    await service.api(
      'POST',
      '/v1/events/shop?notify=false',
      envelope('order.open', { id: 'mute' }),
    ),
    await service.api('POST', '/v1/events/shop', { event_id: 'half' }),
    await service.api('POST', '/v1/events/nobody', loud),
  ];
  await service.settled();

  expect(answers.map(({ status, body }) => [status, body.reason])).toEqual([
    [202, 'queued'],
    [200, 'duplicate'],
    [202, 'queued'],
    [400, 'schema_error'],
    [404, 'unknown_source'],
  ]);
  const stored = await service.get(`/v1/events/shop/${loud.event_id}`);
  expect(stored).toMatchObject({ origin: 'api', key_id: null, status: 'applied' });
  expect(JSON.stringify(stored)).not.toContain(ADMIN_TOKEN);
  expect(changes).toEqual(['order loud']);
});

test('an id that its sender puts in a header is given beside the body', async () => {
  const live = service.sign('svix', standard('live'));
  await service.post('svix', live);
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, 'webhook-id': 'msg_one' };
  const body = JSON.stringify(standard('one'));
  await service.fetch('/v1/events/svix', { method: 'POST', headers, body });

  expect(
    await importEvents(service, 'svix', [
      { headers: { 'Webhook-Id': live.headers['webhook-id'] }, body: standard('live') },
      { headers: { 'webhook-id': 'msg_one' }, body },
      { headers: { 'svix-id': 'msg_two' }, body: standard('two') },
    ]),
  ).toMatchObject({ added: 1, duplicates: 2 });
  expect(await service.get('/v1/invoices/svix/two')).toMatchObject({ last_event_id: 'msg_two' });

  const form = {
    headers: { 'X-GitHub-Delivery': 'd1', 'X-GitHub-Event': 'push' },
    body: 'payload={}',
  };
  await importEvents(service, 'code', [form]);
  expect((await service.api('GET', '/v1/events/code/d1/raw')).text).toBe('payload={}');
});

test('a byte order mark, CRLF and blank lines give the same events, even those known by their hash', async () => {
  const lines = ['a', 'b', 'ç'].map((id) => JSON.stringify(standard(id)));
  const changes = announced(service);
  expect(await importFile('svix', `\ufeff${lines.join(' \r\n\r\n')}\r\n\r\n`)).toMatchObject({
    code: 0,
    json: { added: 3, duplicates: 0 },
  });
  expect((await service.get('/v1/invoices/svix/ç')).status).toBe('paid');
  expect((await importFile('svix', lines.join('\n'))).json).toMatchObject({
    added: 0,
    duplicates: 3,
  });
  expect(changes).toEqual([]);
});

test('bad lines are named by number in a file of many batches, and the rest go in', async () => {
  const order = (id, more) =>
    Buffer.from(JSON.stringify(envelope('order.created', { id, ...more })));
  const lines = Array.from({ length: 700 }, (_, n) => order(`n${n}`, { note: 'x'.repeat(3000) }));
  lines[1] = Buffer.from('{"event_id": ');
  lines[99] = Buffer.alloc(0);
  lines[399] = order('big', { note: 'x'.repeat(100_000) });
  lines[400] = order('negative', { amount: -1 });
  lines[599] = Buffer.from(order('é').toString(), 'latin1');
  lines[698] = order('wordy', { amount: 'many' });
  lines[699] = Buffer.from('[]');

  const run = await importFile('shop', Buffer.concat(lines.flatMap((l) => [l, Buffer.from('\n')])));
  expect(run).toMatchObject({ code: 1, json: { lines: 700, added: 694, quarantined: 1 } });
  expect(run.json.bad_lines.map(({ line, reason }) => [line, reason])).toEqual([
    [2, 'invalid_json'],
    [400, 'too_large'],
    [600, 'invalid_body'],
    [699, 'schema_error'],
    [700, 'invalid_json'],
  ]);
  expect(run.stderr).toContain('line 699: resource.amount must be a number\n');
  await service.get('/v1/orders/n697');
});

test('an import that cannot run says why', async () => {
  expect(await importFile('nobody', '')).toMatchObject({
    code: 2,
    json: { ok: false, details: expect.stringContaining('no source is named nobody') },
  });
});

test('a replay of imported history writes no messages unless asked to', async () => {
  const old = (id) => envelope('order.created', { id }, 0, { event_id: id, event_version: '0' });
  await importEvents(service, 'shop', [old('quiet'), old('told')]);
  await service.restart({ SOURCES__SHOP__VERSIONS: '0' });
  const changes = announced(service);
  await service.api('POST', '/v1/events/shop/quiet/replay');
  await service.api('POST', '/v1/events/shop/told/replay?notify=true');
  await service.get('/v1/orders/quiet');
  expect(changes).toEqual(['order told']);
});
