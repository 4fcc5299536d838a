import { expect, onTestFinished, test, vi } from 'vitest';
import { importEvents } from './support/commands.ts';
import { describeOnServer } from './support/database.ts';
import { envelope } from './support/events.ts';
import { useService } from './support/service.ts';

const HOUR = 3_600_000;
const service = useService({ shop: { TYPE: 'envelope' } });

const inHours = (hours: number) => new Date(service.clock.now() + hours * HOUR).toISOString();
const dated = (hours: number, status: string, id: string, more = {}) =>
  envelope(`subscription.${status}`, { id, ...more }, 0, { occurred_at: inHours(hours) });
const answerTo = async (event: object) => (await service.send('shop', event)).body.reason;

test('only the time that ranks an event must be within a day', async () => {
  expect(await answerTo(dated(23.9, 'active', 'near'))).toBe('queued');
  expect(await answerTo(dated(24.1, 'active', 'far'))).toBe('quarantined');
  expect(await answerTo(dated(0, 'active', 'far', { updated_at: inHours(25) }))).toBe(
    'quarantined',
  );
  expect(await answerTo(dated(0, 'active', 'yearly', { current_period_end: inHours(8760) }))).toBe(
    'queued',
  );
  expect(await importEvents(service, 'shop', [dated(25, 'active', 'imported')])).toMatchObject({
    quarantined: 1,
  });
});

test('an event from the future outranks nothing until a replay in its time', async () => {
  const early = dated(72, 'canceled', 'sub');
  const path = `/v1/events/shop/${early.event_id}`;
  const statusAfterReplay = async () => {
    await service.api('POST', `${path}/replay`);
    await service.settled();
    return (await service.get('/v1/subscriptions/shop/sub')).status;
  };
  await service.play('shop', early, dated(0, 'active', 'sub'));

  expect(await statusAfterReplay()).toBe('active');
  expect(await service.get(path)).toMatchObject({
    status: 'quarantined',
    reason: 'future_time',
    resource_id: 'sub',
  });
  service.clock.advance(49 * HOUR);
  expect(await statusAfterReplay()).toBe('canceled');
});

describeOnServer("a replica whose machine's clock is wrong", () => {
  test.each([
    { off: -72, hours: 0, answer: 'queued' },
    { off: 72, hours: 48, answer: 'quarantined' },
  ])(
    'by $off hours answers an event that is $hours hours ahead with $answer',
    async ({ off, hours, answer }) => {
      const event = dated(hours, 'active', `off-${off}`);
      const realNow = Date.now;
      const wrong = vi.spyOn(Date, 'now').mockImplementation(() => realNow() + off * HOUR);
      onTestFinished(() => wrong.mockRestore());
      await service.restart();
      expect(await answerTo(event)).toBe(answer);
    },
  );
});
