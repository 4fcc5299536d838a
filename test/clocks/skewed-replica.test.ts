import { hostname } from 'node:os';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { deliveriesOf, drained, publish, subscribe } from '../delivery/receiver.ts';
import { Client, until } from '../support/client.ts';
import { describeOnServer } from '../support/database.ts';
import { SECRET } from '../support/environment.ts';
import { envelope } from '../support/events.ts';
import { Program } from '../support/process.ts';
import { transaction } from '../support/providers/midtrans.ts';
import { mockMidtrans } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { becomes } from '../support/providers/shortcuts.ts';
import { useService } from '../support/service.ts';

const HOURS_7 = 7 * 3600;
/** In seconds. The replica starts with the first, and its clock steps to each of the others. */
const SKEWS = [HOURS_7, -HOURS_7, 30, -30, 0, HOURS_7];

const api = await useMock(mockMidtrans(SECRET));

describeOnServer("two replicas, of which one's machine has a wrong clock", () => {
  const right = useService(
    { shop: { TYPE: 'envelope' }, midtrans: { TYPE: 'midtrans', API_URL: api.url } },
    { DELIVERY_TIMEOUT: '20s' },
  );
  let program: Program;
  let wrong: Client;

  beforeAll(async () => {
    program = new Program(['serve'], {
      ...right.environment,
      NODE_OPTIONS: `--import=${new URL('wrong-date.mjs', import.meta.url)}`,
      WRONG_BY_MS: SKEWS.map((seconds) => seconds * 1000).join(),
    });
    wrong = new Client(await program.ready(), right.sources);
  });
  afterAll(() => program.stop('SIGKILL'));

  async function lookUp(replica: Client, id: string): Promise<void> {
    api.transactions.put(transaction(id, 'settlement'));
    await replica.send('midtrans', transaction(id, 'settlement'));
    await becomes(right, `orders/${id}`, { payment_status: 'paid' });
  }

  async function expectCurrentTimes(id: string): Promise<void> {
    const event = envelope('order.created', { id });
    await wrong.play('shop', event);
    const { received_at } = await right.get(`/v1/events/shop/${event.event_id}`);
    const { changed_at } = await right.get(`/v1/orders/${id}`);
    for (const time of [received_at, changed_at]) {
      expect(Math.abs(Date.parse(time) - Date.now())).toBeLessThan(15_000);
    }
  }

  async function expectReported(seconds: number): Promise<void> {
    const replica = `${hostname()}:${new URL(wrong.url).port}`;
    await until(async () =>
      expect((await right.get('/v1/stats')).skewed_replicas).toEqual(
        seconds ? [{ replica, skew_seconds: seconds }] : [],
      ),
    );
    const { text } = await wrong.api('GET', '/metrics');
    expect(Number(/^webhook_clock_skew_seconds (.*)/m.exec(text)![1])).toBeCloseTo(seconds, 0);
  }

  test('nothing is doubled, refused or held up, at any skew or step, or after it has gone', async () => {
    const options = { event_types: ['parcel.*'], rate_limit: 1000 };
    const receiver = await subscribe(right, options, 'hang');
    for (const [round, seconds] of SKEWS.entries()) {
      // These attempts are under way while the clock steps, and until that has been reported.
      await Promise.all([publish(right), publish(wrong)]);
      const attempts = (await receiver.got(2 * round + 2)).slice(-2);
      if (round > 0) program.child.kill('SIGUSR2');
      await expectCurrentTimes(`order-${round}`);
      await lookUp(wrong, `paid-${round}`);
      await expectReported(seconds);
      for (const { response, text, headers } of attempts) {
        new Webhook(receiver.secret).verify(text, headers);
        response.end();
      }
      await drained(right, receiver);
    }

    await program.stop('SIGTERM');
    receiver.reply = 200;
    await publish(right);
    await lookUp(right, 'afterwards');
    await drained(right, receiver);
    await receiver.got(2 * SKEWS.length + 1);
    const deliveries = await deliveriesOf(right, receiver);
    expect(new Set(deliveries.map(({ attempt_count }) => attempt_count))).toEqual(new Set([1]));
    expect(program.stdout + JSON.stringify(right.logs)).not.toContain('corrected times');
    expect(program.stdout.match(/(?<=this machine's clock )\w+/g)).toEqual([
      'differs',
      'agrees',
      'differs',
    ]);
  });

  test('the report of a replica that has gone expires', async () => {
    expect((await right.get('/v1/stats')).skewed_replicas).toHaveLength(1);
    right.clock.advance(31_000);
    expect((await right.get('/v1/stats')).skewed_replicas).toEqual([]);
  });
});
