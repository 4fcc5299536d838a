import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { MAX_AS_OF_ITEMS } from '../../src/domain/queries/as-of/past-resources.ts';
import { until } from '../support/client.ts';
import { ADMIN_TOKEN } from '../support/environment.ts';
import { envelope, T0 } from '../support/events.ts';
import { useService } from '../support/service.ts';

const MIB = 2 ** 20;
const service = useService({ shop: { TYPE: 'envelope' } });

async function pagesOf(path: string) {
  const pages = [];
  for (let cursor = ''; ;) {
    const { data, next_cursor } = await service.get(path + cursor);
    pages.push(data);
    if (!next_cursor) return pages;
    cursor = `&cursor=${next_cursor}`;
  }
}

const asOfNow = (path: string) => service.api('GET', `${path}?as_of=2100-01-01T00:00:00Z`);

describe('rows with large metadata', () => {
  const SIZES = [1.5, 1.5, 4.5, 0, 1.5, 1.5, 1.5];
  const metadataOf = (index: number) => ({ note: `${index}`.repeat(SIZES[index] * MIB) });
  beforeAll(async () => {
    for (const index of SIZES.keys()) {
      const payment = { id: `pay_${index}`, order_id: 'large', amount: 1, currency: 'USD' };
      const event = envelope(
        'payment.succeeded',
        { ...payment, metadata: metadataOf(index) },
        index,
      );
      await service.play('shop', event);
    }
  });

  test.each(['limit=200', 'changed_after=2000-01-01'])(
    'end a page early, and its cursor leads to all the rest (%s)',
    async (query) => {
      const pages = await pagesOf(`/v1/payments?order_id=large&${query}`);
      const indexes = pages.map((page) => page.map(({ id }) => Number(id.slice(4))));
      expect(indexes).toEqual([[6, 5], [4, 3], [2], [1, 0]]);
      expect(pages[2][0].metadata.note).toHaveLength(4.5 * MIB);
    },
  );

  test('end a page of a timeline early, and only the latest are ranked', async () => {
    const pages = await pagesOf('/v1/orders/large/events?limit=200');
    expect(pages.map((page) => page.length)).toEqual([2, 2, 1, 2]);
    expect(pages.flat().map(({ rank }) => rank)).toEqual([2, 1, null, null, null, null, null]);
  });

  test('are all in a CSV file, each cut to a cell', async () => {
    const { text } = await service.api('GET', '/v1/payments?order_id=large&format=csv');
    const cells = parse(text, { columns: true, bom: true }).map(({ metadata }) => metadata);
    expect(cells.map(({ length }) => length > 100 && length)).toEqual(
      SIZES.map((size) => size > 0 && 32_767).reverse(),
    );
    expect(cells[0]).toMatch(/^\{"note":"6+…$/);
  });

  test('are added up by as_of, which keeps the metadata of what is asked for', async () => {
    const { changed_at: _, ...today } = await service.get('/v1/orders/large');
    expect((await asOfNow('/v1/orders/large')).body).toMatchObject(today);
    expect((await asOfNow('/v1/payments/shop/pay_2')).body.metadata.note).toHaveLength(4.5 * MIB);
  });

  test('are refused while too many answers lie unread, and small answers are not', async () => {
    const path = '/v1/payments/shop/pay_2';
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
    const unread: IncomingMessage[] = [];
    const hangUp = () => unread.forEach((response) => response.destroy());
    onTestFinished(hangUp);
    while (unread.length < 30 && unread.at(-1)?.statusCode !== 503) {
      const [response] = await once(get(service.url + path, { headers, agent: false }), 'response');
      unread.push(response);
    }
    expect(unread.map(({ statusCode }) => statusCode)).toEqual([...Array(10).fill(200), 503]);
    await service.get('/v1/payments/shop/pay_3');

    hangUp();
    await until(() => service.get(path));
  });
});

describe('as_of of a long history', () => {
  /** Copies an event's outcome. `changes` are SQL for its resource's id and its facts, by the copy's number `n`. */
  const copy = (event, count: number, changes: string) =>
    service.sql(
      `INSERT INTO tangguh.outcomes (seq, received_at, processed_at, source, event_id, status, kind,
         order_id, changes, order_changes, resource_id, facts)
       SELECT nextval('tangguh.events_seq_seq'), received_at, processed_at, source, event_id || n, status,
         kind, order_id, changes, order_changes, ${changes}
       FROM tangguh.outcomes, generate_series(1, $2) n WHERE event_id = $1`,
      [event.event_id, count],
    );
  const payment = (id: string) =>
    envelope('payment.succeeded', { id, order_id: id, amount: 2, currency: 'USD' });

  test('has the first and the last of more events than it ever holds', async () => {
    const first = envelope('invoice.open', { id: 'long', customer_id: 'cus_1' }, -1);
    const later = envelope('invoice.open', { id: 'long', amount: 1 });
    await service.play('shop', first, later);
    const count = MAX_AS_OF_ITEMS + 500;
    const time = `to_char(timestamp '2025-08-20 10:00' + n * interval '1 s', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')`;
    await copy(later, count, `resource_id, jsonb_set(facts::jsonb, '{0,time}', to_jsonb(${time}))`);

    const { body } = await asOfNow('/v1/invoices/shop/long');
    expect(body).toMatchObject({ customer_id: 'cus_1', revision: count + 2 });
    expect(Date.parse(body.updated_at)).toBe(T0 + count * 1000);
  });

  test('counts each payment of a large order once, and refuses one that is too large', async () => {
    const event = payment('many');
    await service.play('shop', event);
    await copy(event, 1200, `'many_' || n, facts`);
    expect((await asOfNow('/v1/orders/many')).body).toMatchObject({
      amount_paid: '2402.00',
      revision: 1201,
    });

    await copy(event, MAX_AS_OF_ITEMS, `'more_' || n, facts`);
    expect((await asOfNow('/v1/orders/many')).body).toMatchObject({
      reason: 'too_large',
      details: expect.stringContaining('10000 payments and invoices'),
    });
  });
});
