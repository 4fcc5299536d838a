import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { instantAt } from '../../platform/values/instant.js';
import { KINDS, statusesOf } from '../kinds/kinds.js';
import { PAYMENT_STATUSES } from '../kinds/order.js';
import { ROLES } from '../kinds/payment.js';
import { resolveAll } from './resolve-all.js';
import { resolve } from './resolve.js';

const RUNS = { seed: 20_250_820, numRuns: 600 };
const NOW = '2026-01-01T00:00:00Z';

// Few values of each, so that ties on every part of the sort key are common.
const some = (...values) => fc.constantFrom(...values);
const time = some('2025-08-20T10:00:00Z', '2025-08-20T10:00:00.5Z', '2025-08-20T10:00:01Z');
const optional = (members) => fc.record(members, { requiredKeys: [], noNullPrototype: true });

function factOf(kind, role) {
  const status = some(...statusesOf(kind, role));
  const amount = some('10', '25.5', null);
  const metadata = some({}, { a: '1' }, { a: '2' }, { a: '1', b: '1' });
  const fields = optional({
    status,
    amount,
    currency: some('IDR', 'JPY', null),
    customer_id: some('c1', 'c2', null),
    amount_refunded: amount,
    ...(kind === 'payment' ? {} : { amount_paid: amount }),
    ...(kind === 'order' ? { payment_status: some(...PAYMENT_STATUSES) } : {}),
  });
  const rest = optional({
    version: some('1', '2', '10'),
    time,
    attempts: some(1, 2),
    fetched: some(true),
    mode: some('live', 'live', 'test'),
    statusFirst: some(true),
    metadata,
    mergeMetadata: some(true),
    previous: fc.record({ fields: optional({ status, customer_id: some('c1', 'c2') }) }),
  });
  // Half of all facts are of one moment, where evidence and running totals decide.
  const moment = some({}, { version: undefined, statusFirst: undefined, time: NOW });
  return fc.tuple(fields, rest, moment, some('x', 'y')).map(([stated, more, when, id]) => ({
    fields: stated,
    ...more,
    ...when,
    part: role && { role, id },
  }));
}

function eventsOf(kind, maxLength = 9) {
  const parts = { payment: ROLES, invoice: ROLES.filter((role) => role !== 'charge') }[kind] ?? [];
  const roles = [undefined, undefined, ...parts];
  const fact = some(...roles).chain((role) => factOf(kind, role));
  return fc
    .array(fact, { minLength: 1, maxLength, size: 'max' })
    .map((facts) => facts.map(eventOf));
}

const eventOf = (fact, n) => ({
  seq: `${n}`,
  source: 's',
  event_id: `e${n}`,
  received_at: instantAt(Date.parse(NOW) + (n % 3) * 500),
  facts: [fact],
});

/** Resolves as the projector does, which keeps only the basis from one event to the next. */
const oneByOne = (kind, events) =>
  events.reduce(({ basis }, event) => resolve(kind, [...basis, event]), resolve(kind, []));

const resultOf = ({ state, money, said }) => ({ state, money, said });

/** A set of events, and the same in another order with some of them repeated. */
const withArrivals = (sets) =>
  sets.chain((events) =>
    fc.array(some(...events), { maxLength: 3 }).chain((again) => {
      // Repeats are copies, as they are when they have been read from the database again.
      const all = [...events, ...structuredClone(again)];
      return fc.tuple(fc.constant(events), fc.shuffledSubarray(all, { minLength: all.length }));
    }),
  );

describe.each(KINDS)('the state of a %s', (kind) => {
  test('is the same in any order of its events, and with some repeated', async () => {
    await fc.assert(
      fc.property(withArrivals(eventsOf(kind)), ([events, arrivals]) => {
        expect(resultOf(resolve(kind, arrivals))).toEqual(resultOf(resolve(kind, events)));
      }),
      RUNS,
    );
  });

  test.each([9, 120])(
    'is the same when, of up to %i events, only the basis is kept',
    async (most) => {
      await fc.assert(
        fc.property(withArrivals(eventsOf(kind, most)), ([events, arrivals]) => {
          expect(resultOf(oneByOne(kind, arrivals))).toEqual(resultOf(resolve(kind, events)));
        }),
        { ...RUNS, numRuns: most > 9 ? 40 : RUNS.numRuns },
      );
    },
  );
});

test('orders and movements are the same in any order of payments and invoices', async () => {
  const history = some('payment', 'invoice').chain((kind) =>
    fc.tuple(some(kind), eventsOf(kind, 3)),
  );
  const histories = fc.array(history, { minLength: 1, maxLength: 5 }).map((all) =>
    all.map(([kind, events], id) => ({
      key: { kind, source: 's', id: `${id}` },
      events: events.map((event) => ({
        ...event,
        facts: event.facts.map((fact) => ({ ...fact, fields: { ...fact.fields, order_id: '1' } })),
      })),
    })),
  );
  const shuffled = histories.chain((all) =>
    fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })),
  );
  await fc.assert(
    fc.property(eventsOf('order', 2), shuffled, (events, [all, arrivals]) => {
      const [expected, actual] = [all, arrivals].map((members) => {
        const order = { key: { kind: 'order', source: '', id: '1' }, events };
        const { states, movements } = resolveAll([order, ...members]);
        return { states, movements: new Map(movements.map((one) => [one.id, one])) };
      });
      expect(actual).toEqual(expected);
    }),
    RUNS,
  );
});

test('a long history keeps a short basis', () => {
  const events = Array.from({ length: 1000 }, (_, n) => {
    const fields = { status: n % 2 ? 'active' : 'past_due', customer_id: n ? undefined : 'c1' };
    return eventOf({ version: `${n}`, fields }, n);
  });
  const { state, basis } = oneByOne('subscription', events);
  expect(basis.map(({ seq }) => seq)).toEqual(['999', '0']);
  expect(state).toMatchObject({ status: 'active', customer_id: 'c1' });
});

test('a payment that is told of a thousand times keeps its first date, and a short basis', () => {
  const events = Array.from({ length: 1000 }, (_, n) =>
    eventOf({ time: instantAt(n * 1000), fields: { status: 'succeeded', amount: '5' } }, n),
  );
  const { state, basis } = oneByOne('payment', events.toReversed());
  expect(state.paid_at).toBe('1970-01-01T00:00:00Z');
  expect(basis.length).toBeLessThan(12);
});
