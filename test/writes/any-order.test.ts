import { expect, test } from 'vitest';
import { Random } from '../../chaos/random.ts';
import { at, envelope } from '../support/events.ts';
import { expectSameFromNothing } from '../support/from-nothing.ts';
import { useService } from '../support/service.ts';
import { usd, writesOf } from './calls.ts';

// Writes, voids and webhooks about few resources, so that they tie and override each other. What the
// projector makes of them one by one must be what follows from all their facts at once.

const SEEDS = Number(process.env.SEEDS ?? 1);
const service = useService({ bank: { TYPE: 'envelope' } });
const write = writesOf(service);

async function play(seed: number, name: string, steps: number, orders: number, members: number) {
  const random = new Random(seed, name);
  const id = (kind: string, count: number) => `${name}-${seed}-${kind}${random.between(1, count)}`;
  const order = () => id('o', orders);
  const maybe = <Value>(value: Value) => (random.chance(0.5) ? value : undefined);
  const amount = () => random.pick([10, 10, 20]);
  const seconds = () => random.between(0, 3) * 40;
  const send = async (type: string, resource: object) => {
    await service.play('bank', envelope(type, resource, seconds()));
  };
  const fields = () => ({
    amount: maybe(random.pick([10, 30, 200])),
    customer_id: maybe(id('c', 2)),
    metadata: maybe({ n: random.between(1, 2) }),
    status: maybe(random.pick(['open', 'shipped', 'canceled'])),
  });
  const anyEvent = async (condition: string) => {
    const events = await service.sql(
      `SELECT e.source, e.event_id FROM tangguh.events e JOIN tangguh.outcomes USING (seq) WHERE ${condition} ORDER BY seq DESC LIMIT 30`,
    );
    const { source = 'none', event_id = 'none' } = events.length > 0 ? random.pick(events) : {};
    return [source, event_id] as [string, string];
  };
  const member = (kind: string) => ({ id: id(kind, members), order_id: order(), ...usd(amount()) });
  const flags = ['overpaid', 'underpaid', 'disputed', 'paid_but_canceled'];

  const actions = [
    () => send('payment.succeeded', member('p')),
    () => send(`payment.${random.pick(['succeeded', 'refunded', 'disputed'])}`, member('p')),
    () => send('invoice.paid', member('i')),
    () => send(`order.${random.pick(['updated', 'paid'])}`, { id: order(), ...fields() }),
    () => write.put(order(), fields()),
    () => write.pay(order(), { ...usd(amount()), paid_at: at(seconds()) }),
    () =>
      random.chance(0.3)
        ? write.refund(order(), { amount: amount(), refunded_at: at(seconds()) })
        : undefined,
    () => write.resolve(order(), random.pick(flags), random.pick(flags)),
    () =>
      write.assign(
        random.pick([`payments/bank/${id('p', members)}`, `invoices/bank/${id('i', members)}`]),
        order(),
      ),
    async () => write.void(...(await anyEvent('true'))),
    async () => write.restore(...(await anyEvent(`reason = 'voided'`))),
  ];
  for (let step = 1; step <= steps; step++) {
    const answer = await random.pick(actions)();
    expect([200, 201, 404, 409], answer?.text).toContain(answer?.status ?? 200);
    if (step % 25 === 0) await expectSameFromNothing(service);
  }
}

test.each([
  ['small', 150, 3, 4],
  ['large', 150, 1, 100],
])(
  '%s orders are a function of their events',
  async (name, steps, orders, members) => {
    for (let seed = 1; seed <= SEEDS; seed++) await play(seed, name, steps, orders, members);
    const types = await service.sql(
      `SELECT DISTINCT type FROM tangguh.events WHERE source = '_api'`,
    );
    expect(types.length).toBeGreaterThanOrEqual(7);
  },
  SEEDS * 60_000,
);
