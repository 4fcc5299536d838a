// What Tangguh answers and logs when its own code fails. A broken schema stands in for the bug.
import { expect, onTestFinished, test } from 'vitest';
import { envelope } from '../support/events.ts';
import { useService } from '../support/service.ts';

const service = useService({ shop: { TYPE: 'envelope' } });

const loggedFor = ({ body }) => service.logs.find((line) => line.request_id === body.request_id);

test('a failing append is an internal error with a stack, and the sender is told to retry', async () => {
  await service.sql(`ALTER TABLE tangguh.events ADD CONSTRAINT bug CHECK (event_id <> 'bad')`);
  onTestFinished(() => service.sql('ALTER TABLE tangguh.events DROP CONSTRAINT bug'));
  const send = (event_id: string) =>
    service.send('shop', envelope('order.created', { id: event_id }, 0, { event_id }));

  const [good, bad] = await Promise.all([send('good'), send('bad')]);

  expect(good.status).toBe(202);
  expect(bad).toMatchObject({ status: 503, body: { reason: 'internal_error' } });
  expect(bad.text).not.toContain('constraint');
  expect(loggedFor(bad)).toMatchObject({
    level: 'error',
    cause: expect.stringContaining('constraint "bug"'),
    stack: expect.stringContaining('event-log'),
  });
});

test('a failing API call is logged with its stack, and its answer shows none of it', async () => {
  await service.sql('ALTER TABLE tangguh.rejections RENAME details TO renamed');
  onTestFinished(() => service.sql('ALTER TABLE tangguh.rejections RENAME renamed TO details'));

  const answer = await service.api('GET', '/v1/rejections');

  expect(answer).toMatchObject({ status: 500, body: { reason: 'internal_error' } });
  expect(answer.text).not.toContain('column');
  expect(loggedFor(answer)).toMatchObject({ stack: expect.stringContaining('traffic.repository') });
});
