// Format 1 ignored Xendit's sessions. A source that confirms its callbacks must look them up.
import { afterAll, expect, test } from 'vitest';
import { until } from '../support/client.ts';
import { describeOnServer } from '../support/database.ts';
import { queryOnce } from '../support/postgres.ts';
import { mockXendit } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { xenditSession } from '../support/providers/xendit.ts';
import { Service } from '../support/service.ts';
import { readRecording } from './fixture.ts';
import { addEventLike, asIgnored } from './format-1-rows.ts';
import { newMessages, restore, settingsOf, SUBSCRIBE_TO_ALL, upgraded } from './released-data.ts';

const recording = readRecording('format-1', 'server');
const api = await useMock(mockXendit('xnd_1'));

const ignoredSession = (order: string) =>
  addEventLike('py-qris', order, xenditSession(order)) + asIgnored(order);

describeOnServer('an ignored event that now needs a lookup', () => {
  const service = new Service();
  afterAll(() => service.stop());

  test('is looked up with no command and no message, unless its order was erased', async () => {
    api.sessions.put(xenditSession('session').data, xenditSession('gone').data);
    const database = await restore('format-1', 'server');
    await queryOnce(
      database.DATABASE_URL!,
      `${SUBSCRIBE_TO_ALL}; ${ignoredSession('session')} ${ignoredSession('gone')}
       INSERT INTO tangguh.erased_resources VALUES ('gone', 'order', '')`,
    );
    service.clock.set(recording.stoppedAt);
    await service.start({
      ...settingsOf(recording),
      ...database,
      SOURCES__XENDIT__API_KEY: 'xnd_1',
      SOURCES__XENDIT__API_URL: api.url,
      SOURCES__XENDIT__CONFIRM: 'true',
    });
    await upgraded(service);

    await until(async () => {
      service.clock.advance(1000);
      expect(await service.get('/v1/orders/session')).toMatchObject({ amount_paid: '89000.00' });
    });
    expect(await service.get('/v1/events/xendit/gone')).toMatchObject({ reason: 'unknown_type' });
    const messages = await newMessages(service, recording);
    expect(messages.filter((text) => text.endsWith('session'))).toEqual([]);
  });
});
