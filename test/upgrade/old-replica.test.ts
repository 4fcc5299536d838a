// The fixture has the SQL functions of the release, and these tests call them as its replicas do.
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  QUIET_CHECKS_BEFORE_DROP,
  FunctionCleanup,
} from '../../src/platform/database/function-cleanup.ts';
import { describeOnServer } from '../support/database.ts';
import { envelope } from '../support/events.ts';
import { queryOnce } from '../support/postgres.ts';
import { Service } from '../support/service.ts';
import { readRecording } from './fixture.ts';
import { newMessages, restore, settingsOf, SUBSCRIBE_TO_ALL, upgraded } from './released-data.ts';

const recording = readRecording('format-1', 'server');
/** The release takes this SQLSTATE for a database that is away: it answers 503, and fails no event. */
const REFUSED = { code: '57P03', message: expect.stringContaining('a newer release') };
const NOW = new Date(recording.stoppedAt);

describeOnServer('a replica of format 1', () => {
  const service = new Service();
  let url: string;
  const call = (name: string, ...args: unknown[]) =>
    queryOnce(
      url,
      `SELECT * FROM tangguh.${name}(${args.map((_, index) => `$${index + 1}`)})`,
      args,
    );

  beforeAll(async () => {
    const database = await restore('format-1', 'server');
    url = database.DATABASE_URL!;
    await queryOnce(url, SUBSCRIBE_TO_ALL);
    service.clock.set(recording.stoppedAt);
    await service.start({ ...settingsOf(recording), ...database });
    await upgraded(service);
  });
  afterAll(() => service.stop());

  test('still takes events after the upgrade, which are read again and announced', async () => {
    const event = envelope('payment.succeeded', { id: 'late', amount: 5, currency: 'USD' });
    const body = Buffer.from(JSON.stringify(event));
    const arrival = {
      n: 0,
      start: 1,
      size: body.length,
      received_ms: NOW.getTime(),
      headers: {},
      source: 'demo',
      event_id: event.event_id,
      origin: 'webhook',
      answer: 'queued',
      notify: true,
      kind: 'payment',
      resource_id: 'late',
      // The amount is left out, so that it can only come from the body.
      facts: JSON.stringify([{ fields: { status: 'succeeded' } }]),
    };
    await call('append_events_247766f8', JSON.stringify([arrival]), body);
    service.clock.advance(1000);
    await service.settled();

    expect(
      await service.sql(`SELECT amount, mode FROM tangguh.movements WHERE payment_id = 'late'`),
    ).toEqual([{ amount: '5.00', mode: 'live' }]);
    expect(
      await service.sql(`SELECT mode FROM tangguh.outcomes WHERE resource_id = 'late'`),
    ).toEqual([{ mode: 'live' }]);
    expect(await newMessages(service, recording)).toContain('payment.succeeded late');
  });

  test('can neither lock nor store a projection, a replay, a rebuild or an erasure', async () => {
    const restoreOutcomes = `
  INSERT INTO tangguh.outcomes (seq, received_at, processed_at, source, event_id, status)
  SELECT seq, received_at, $2, source, event_id, status
  FROM jsonb_to_recordset($1) AS r(seq bigint, status text)
  JOIN tangguh.events USING (seq) ON CONFLICT DO NOTHING`;
    const calls = [
      call('claim_work_fcc843e6', 0, 1000, NOW),
      call('lock_events_33ef51df', [1], true),
      call('lock_resources_0a1ae8a3', '[]', false),
      call('finish_work_4c0b76c1', '[]', NOW),
      call('save_resources_315c769b', '[]', null),
      call('amend_outcomes_56d97b52', '[]', NOW),
      call('requeue_events_c8ded116', '[]', true),
      call('erase_events_da47a7c0', '[]'),
      queryOnce(url, restoreOutcomes, ['[]', NOW]),
    ];
    const refused = { status: 'rejected', reason: expect.objectContaining(REFUSED) };
    expect(await Promise.allSettled(calls)).toEqual(calls.map(() => refused));
  });

  test('does not keep a person from editing rows', async () => {
    const edit = `UPDATE tangguh.resources SET status = 'shipped' WHERE id = $1 RETURNING id`;
    expect(await queryOnce(url, edit, ['old'])).toEqual([{ id: 'old' }]);
    expect(
      await queryOnce(url, 'DELETE FROM tangguh.outcomes WHERE seq = 11 RETURNING seq'),
    ).toHaveLength(1);
  });

  test('stays refused after its other functions have been dropped', async () => {
    const cleanup = service.server!.app.get(FunctionCleanup);
    for (let checks = 0; checks <= QUIET_CHECKS_BEFORE_DROP + 5; checks++) await cleanup.check();
    await expect(call('finish_work_4c0b76c1', '[]', NOW)).rejects.toThrow('does not exist');
    await expect(call('claim_work_fcc843e6', 0, 1000, NOW)).rejects.toMatchObject(REFUSED);
  });
});
