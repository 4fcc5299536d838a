import { beforeAll, describe, expect, test, vi } from 'vitest';
import { Random } from '../../chaos/random.ts';
import { MOVEMENT_TYPES } from '../../src/domain/kinds/movement.ts';
import { UpgradeStatus } from '../../src/domain/queries/upgrade-status.ts';
import { Database } from '../../src/platform/database/database.ts';
import { until } from '../support/client.ts';
import { rebuild } from '../support/commands.ts';
import { describeOnServer, hasServer } from '../support/database.ts';
import { READ_TOKEN } from '../support/environment.ts';
import { envelope } from '../support/events.ts';
import { insertMovements } from '../support/movements.ts';
import { type Service, useReplica, useService } from '../support/service.ts';

const SOURCES = { shop: { TYPE: 'envelope', MODE: 'live' } };
const DAY = 86_400;

const totalsOf = async (service: Service, query = '') =>
  (await service.get(`/v1/totals?${query}`)).data;

async function merged(service: Service) {
  await until(async () => {
    service.clock.advance(5000);
    expect(await service.sql('SELECT FROM tangguh.pending_sums LIMIT 1')).toEqual([]);
  });
}

/** Compares with PostgreSQL's own sums of the movements, which go by its own time zone data. */
async function expectSumsOfMovements(service: Service, zone = 'UTC', by = 'day') {
  const sum = (types, sign = '') =>
    `round(${sign}coalesce(sum(amount) FILTER (WHERE type ~ '${types}'), 0), 2)`;
  const expected = await service.sql(
    `SELECT to_char(occurred_at AT TIME ZONE $1, $2) AS period, source, currency,
       ${sum('payment')} AS payments, ${sum('refund', '-')} AS refunds,
       ${sum('chargeback', '-')} AS chargebacks, ${sum('credit')} AS credits,
       ${sum('payment|refund|chargeback')} AS net
     FROM tangguh.movements GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`,
    [zone, by === 'day' ? 'YYYY-MM-DD' : 'YYYY-MM'],
  );
  const query = new URLSearchParams({ time_zone: zone, by, mode: 'all' });
  expect(await totalsOf(service, query), `${zone} by ${by}`).toEqual(expected);
  return expected;
}

/** Movements on both sides of every five minutes' end, and at random, for three days from `date`. */
function movementsFrom(date: string) {
  const random = new Random(1, date);
  return Array.from({ length: 3 * 288 * 2 }, (_, n) => {
    const type = random.pick([...MOVEMENT_TYPES]);
    const sign = type === 'refund' || type === 'chargeback' ? '-' : '';
    const offset = n % 2 ? random.pick([-1, -20_000, -40_000, -200_000]) : 0;
    return {
      occurred_at: new Date(Date.parse(date) + (n >> 1) * 300_000 + offset),
      type,
      amount: sign + (random.between(1, 1_000_000) / 100).toFixed(2),
      source: random.pick(['shop', 'bank']),
      currency: random.pick(['USD', 'IDR']),
      mode: random.pick(['live', 'test']),
    };
  });
}

describe('totals', () => {
  const service = useService(SOURCES);
  const reset = () => service.sql('TRUNCATE tangguh.movement_rows');

  test('follow events, replays and rebuilds, and a later refund leaves its month alone', async () => {
    expect(await service.get('/v1/totals')).toEqual({ data: [], complete: true });
    const payment = { id: 'p', amount: 19.9, currency: 'USD' };
    await service.play('shop', envelope('payment.succeeded', payment));
    const [august] = await totalsOf(service, 'by=month');
    await service.play('shop', envelope('payment.refunded', payment, 20 * DAY));

    const none = { payments: '0.00', refunds: '0.00', chargebacks: '0.00', credits: '0.00' };
    const row = { source: 'shop', currency: 'USD', ...none };
    const expected = [
      { ...row, period: '2025-08', payments: '19.90', net: '19.90' },
      { ...row, period: '2025-09', refunds: '19.90', net: '-19.90' },
    ];
    const { body } = await service.api('GET', '/v1/totals?by=month', undefined, READ_TOKEN);
    expect([august, body.data]).toEqual([expected[0], expected]);

    await service.api('POST', '/v1/events/replay');
    await service.settled();
    await service.sql(`UPDATE tangguh.movement_rows SET amount = 5 WHERE type = 'payment'`);
    await merged(service);
    expect(await totalsOf(service, 'by=month')).toMatchObject([{ payments: '5.00' }, {}]);
    await rebuild(service);
    expect(await totalsOf(service, 'by=month')).toEqual(expected);
  });

  test.each([
    ['UTC', '2024-02-28'],
    ['Asia/Kathmandu', '2024-12-30'],
    ['Pacific/Kiritimati', '2024-01-30'],
    // Days of 23 hours, 25 hours and 23½ hours.
    ['America/New_York', '2024-03-09'],
    ['Europe/Berlin', '2021-10-30'],
    ['Australia/Lord_Howe', '2023-09-29'],
    // A day that starts at 01:00, one with two midnights, and one that was skipped.
    ['America/Sao_Paulo', '2018-11-03'],
    ['America/Havana', '2020-10-31'],
    ['Pacific/Apia', '2011-12-29'],
    // Its offset was -00:44:30, so its days do not start on a quarter of an hour.
    ['Africa/Monrovia', '1971-05-30'],
  ])('are right in %s after %s, before and after a merge', async (zone, date) => {
    await reset();
    await insertMovements(service, movementsFrom(date));
    expect((await expectSumsOfMovements(service, zone)).length).toBeGreaterThan(10);
    await merged(service);
    await expectSumsOfMovements(service, zone);
    await expectSumsOfMovements(service, zone, 'month');
  });

  test('follow changes made by hand, and keep nothing of movements that have gone', async () => {
    await reset();
    await insertMovements(service, movementsFrom('2025-06-29'));
    for (const change of [
      `UPDATE tangguh.movements SET occurred_at = occurred_at + '31 hours', currency = 'EUR' WHERE type = 'refund'`,
      `UPDATE tangguh.movements SET amount = amount * 3 WHERE source = 'bank'`,
      `DELETE FROM tangguh.movements WHERE occurred_at < '2025-06-30T00:00:00Z'`,
      'DELETE FROM tangguh.movements',
    ]) {
      await merged(service);
      await service.sql(change);
      await expectSumsOfMovements(service);
      await merged(service);
      await expectSumsOfMovements(service);
    }
    expect(await service.sql('SELECT FROM tangguh.movement_sums')).toEqual([]);
  });

  describe('with a few movements', () => {
    beforeAll(async () => {
      await reset();
      await insertMovements(service, [
        { occurred_at: '2025-05-31T16:59:59.999999Z', amount: '1' },
        { occurred_at: '2025-05-31T17:00:00Z', amount: '2' },
        { occurred_at: '2025-06-15T00:00:00Z', amount: '4' },
        { occurred_at: '2025-06-15T00:00:00Z', amount: '8', mode: 'test' },
        { occurred_at: '2025-06-30T17:00:00Z', amount: '16' },
        { occurred_at: '2025-07-02T00:00:00Z', amount: '500', currency: 'JPY', source: 'bank' },
        { occurred_at: '2025-07-02T00:00:00Z', amount: '1.5', currency: 'KWD', source: 'bank' },
        { occurred_at: '2025-07-02T00:00:00Z', amount: '0.125', currency: null, source: 'bank' },
        { occurred_at: '2025-08-01T00:00:00Z', amount: '9007199254740993.01' },
        { occurred_at: '2025-08-01T01:00:00Z', amount: '0.01' },
        { occurred_at: '2025-09-01T00:00:00Z', amount: '7' },
        { occurred_at: '2025-09-01T00:00:00Z', amount: '-7', type: 'refund' },
      ]);
    });

    test.each([
      ['mode=live&to=2025-07-01&by=month', ['2025-05 3.00', '2025-06 20.00']],
      ['mode=live&from=2025-06&to=2025-07&by=month&time_zone=asia/jakarta', ['2025-06 6.00']],
      ['mode=live&from=2025-6-1&to=2025/07/01&by=Month&time_zone=Etc/GMT+7', ['2025-06 20.00']],
      ['mode=all&from=2025-06-02&to=2025-06-30&by=month', ['2025-06 12.00']],
      ['mode=test&from=0001-01-01&to=9999-12-31', ['2025-06-15 8.00']],
      ['from=2025-06-15&to=2025-06-16', [hasServer ? '2025-06-15 4.00' : '2025-06-15 12.00']],
      ['from=2025-06-15&to=2025-06-15', []],
      ['source=Bank', ['2025-07-02 0.125', '2025-07-02 500', '2025-07-02 1.500']],
      ['currency=jpy', ['2025-07-02 500']],
      ['from=2025-08-01', ['2025-08-01 9007199254740993.02', '2025-09-01 0.00']],
    ])('%s', async (query, expected) => {
      const rows = await totalsOf(service, query);
      expect(rows.map(({ period, net }) => `${period} ${net}`)).toEqual(expected);
    });

    test.each([
      'from=2025-02-30',
      'from=2025-06-01T10:00:00Z',
      'to=2025-06-01&from=2025-06-02',
      'by=week',
      'time_zone=Mars/Olympus',
      'time_zone=2025-06-01T10:00Z',
      'currency=dollars',
      'mode=both',
      'limit=5',
    ])('%s is a 400 that names the parameter', async (query) => {
      const { status, body } = await service.api('GET', `/v1/totals?${query}`);
      expect([status, body.details.split(' ')[0]]).toEqual([400, query.split('=')[0]]);
    });

    test('too many days are refused, and the same range by month is not', async () => {
      await insertMovements(service, [{ occurred_at: '2010-01-01T00:00:00Z' }]);
      const { status, body } = await service.api('GET', '/v1/totals');
      expect([status, body.details]).toEqual([400, expect.stringMatching(/^from.* 4000 days/)]);
      expect((await totalsOf(service, 'by=month'))[0].period).toBe('2010-01');
    });
  });

  test('say that they are not complete while an upgrade runs', async () => {
    const completeness = async () => [
      (await service.get('/v1/totals?by=month')).complete,
      (await service.api('GET', '/v1/totals?by=month&format=csv')).headers.get('tangguh-complete'),
    ];
    expect(await completeness()).toEqual([true, 'true']);
    // The real upgrade of so little data would be over before it could be seen.
    using _running = vi
      .spyOn(service.server!.app.get(UpgradeStatus), 'isComplete')
      .mockResolvedValue(false);
    expect(await completeness()).toEqual([false, 'false']);
  });
});

describeOnServer('totals with several writers', () => {
  const service = useService(SOURCES);
  useReplica(service);

  test('an open transaction holds up neither another writer nor a merge', async () => {
    const movement = { occurred_at: '2025-06-01T00:00:00Z' };
    await insertMovements(service, [movement]);
    await merged(service);
    await service.server!.app.get(Database).transaction(async (sql) => {
      await sql.query('UPDATE tangguh.movements SET amount = 10');
      await insertMovements(service, [movement]);
      await merged(service);
      expect(await totalsOf(service)).toMatchObject([{ net: '2.00' }]);
    });
    expect(await totalsOf(service)).toMatchObject([{ net: '11.00' }]);
  });

  test('replicas that merge at once count each movement once, at every moment', async () => {
    const dates = ['2024-01-01', '2024-01-02', '2024-01-03', '2024-01-04'];
    await insertMovements(service, dates.flatMap(movementsFrom));
    const expected = await expectSumsOfMovements(service);
    await until(async () => {
      service.clock.advance(5000);
      expect.soft(await totalsOf(service, 'mode=all')).toEqual(expected);
      expect(await service.sql('SELECT FROM tangguh.pending_sums LIMIT 1')).toEqual([]);
    });
    await expectSumsOfMovements(service, 'Asia/Kathmandu');
  });
});
