import { expect, test } from 'vitest';
import { until } from '../support/client.ts';
import { SECRET } from '../support/environment.ts';
import { transaction } from '../support/providers/midtrans.ts';
import { mockMidtrans } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { atRest } from '../support/providers/shortcuts.ts';
import { useService } from '../support/service.ts';

const api = await useMock(mockMidtrans(SECRET));
const shop = useService({ midtrans: { TYPE: 'midtrans', API_URL: api.url } });

test("the history keeps each minute's largest backlog for a week", async () => {
  api.misbehave('fail', 'tx-stuck');
  await shop.send('midtrans', transaction('stuck', 'settlement'));
  await atRest(shop);

  // Other replicas have sampled the minute that the clock is about to enter.
  const minute = (Math.floor(shop.clock.now() / 60_000) + 2) * 60_000;
  await shop.sql(
    `INSERT INTO tangguh.backlog_samples
     VALUES ($1, 'lookups', 0), ($1, 'events', 7), ($1::timestamptz - interval '169 h', 'old', 1)`,
    [new Date(minute)],
  );
  shop.clock.set(minute + 1000);

  await until(async () => {
    const { step_seconds, steps } = await shop.get('/v1/stats/history');
    expect(step_seconds).toBe(60);
    expect(steps.at(-1).levels).toMatchObject({ lookups: 1, events: 7, dead: 0 });
  });
  expect(await shop.sql(`SELECT FROM tangguh.backlog_samples WHERE name = 'old'`)).toEqual([]);
});
