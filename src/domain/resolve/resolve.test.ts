import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { KINDS, statusesOf } from '../kinds/kinds.js';
import { PAYMENT_STATUSES } from '../kinds/order.js';
import { ROLES } from '../kinds/payment.js';
import { LoadedResource } from './loaded-resource.js';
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
    ...(kind === 'payment' ? { amount_refunded: amount } : { amount_paid: amount }),
    ...(kind === 'order' ? { payment_status: some(...PAYMENT_STATUSES) } : {}),
  });
  const rest = optional({
    version: some('1', '2', '10'),
    time,
    attempts: some(1, 2),
    fetched: some(true),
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
  const roles = kind === 'payment' ? [undefined, undefined, ...ROLES] : [undefined];
  const fact = some(...roles).chain((role) => factOf(kind, role));
  return fc
    .array(fact, { minLength: 1, maxLength, size: 'max' })
    .map((facts) =>
      facts.map((f, n) => ({ seq: `${n}`, source: 's', event_id: `e${n}`, facts: [f] })),
    );
}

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
        expect(resolve(kind, arrivals).state).toEqual(resolve(kind, events).state);
      }),
      RUNS,
    );
  });

  test.each([9, 120])(
    'is the same when, of up to %i events, only the basis is kept',
    async (most) => {
      await fc.assert(
        fc.property(withArrivals(eventsOf(kind, most)), ([events, arrivals]) => {
          const loaded = new LoadedResource({ kind, source: 's', id: '1' });
          for (const event of arrivals) loaded.resolveAgain(NOW, event);
          expect(loaded.resource).toMatchObject(resolve(kind, events).state!);
        }),
        { ...RUNS, numRuns: most > 9 ? 40 : RUNS.numRuns },
      );
    },
  );
});

test('an order is the same in any order of its payments and invoices, and with some repeated', async () => {
  const member = some('payment', 'invoice').chain((kind) =>
    fc.tuple(eventsOf(kind, 2), some('a', 'b'), fc.boolean()).map(([events, source, shop]) => ({
      ...resolve(kind, events).state,
      kind,
      source,
      shop_record: kind === 'invoice' && shop,
    })),
  );
  const members = fc
    .array(member, { minLength: 1, maxLength: 5 })
    .map((all) => all.map((one, id) => ({ ...one, id: `${id}`, order_id: '1' })));
  await fc.assert(
    fc.property(eventsOf('order', 2), withArrivals(members), (events, [all, arrivals]) => {
      const expected = resolve('order', events, all);
      const shuffled = [...new Map(arrivals.map((one) => [one.id, one])).values()];
      expect(resolve('order', events, shuffled)).toEqual(expected);

      // An order is told of a member again each time that the member changes.
      const order = new LoadedResource({ kind: 'order', source: '', id: '1' }, undefined, events);
      for (const one of arrivals) order.setMember(one, one);
      expect(order.resolveAgain(NOW).after).toMatchObject(expected.state!);
    }),
    RUNS,
  );
});

test('a long history keeps a short basis', () => {
  const loaded = new LoadedResource({ kind: 'subscription', source: 's', id: '1' });
  for (let n = 0; n < 1000; n++) {
    const fields = { status: n % 2 ? 'active' : 'past_due', customer_id: n ? undefined : 'c1' };
    const facts = [{ version: `${n}`, fields }];
    loaded.resolveAgain(NOW, { seq: `${n}`, source: 's', event_id: `e${n}`, facts });
  }
  expect(loaded.events.map(({ seq }) => seq)).toEqual(['999', '0']);
  expect(loaded.resource).toMatchObject({ status: 'active', customer_id: 'c1', revision: 1000 });
});
