// What users stored with a release must open, whole, in every later one. Each folder in fixtures/
// has what one release stored and what it answered; generator/main.ts says how to add the next.
// If this fails, fix the code or add a migration. Never change a fixture. A result that is meant
// to change is listed in corrections.ts.
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Receiver } from '../delivery/receiver.ts';
import { until } from '../support/client.ts';
import { importEvents, rebuild } from '../support/commands.ts';
import { describeOnServer } from '../support/database.ts';
import { expectSameFromNothing } from '../support/from-nothing.ts';
import { mockMidtrans, mockStripe } from '../support/providers/mock-apis.ts';
import { Service } from '../support/service.ts';
import { parseExactly, withoutNewMembers } from './compare.ts';
import { corrected } from './corrections.ts';
import { formats, readRecording, type Storage } from './fixture.ts';
import { newMessages, restore, settingsOf, upgraded } from './released-data.ts';
import { sendWebhook } from './senders.ts';

const HOUR = 3_600_000;

for (const format of formats()) {
  describeOnServer(`${format} on a server`, () => checkUpgrade(format, 'server'));
  describe(`${format} in the embedded database`, () => checkUpgrade(format, 'embedded'));
}

/** The tests share one service and run in order: those that only read come first. */
function checkUpgrade(format: string, storage: Storage): void {
  const recording = readRecording(format, storage);
  const { answers, senders, unprojected } = recording;
  const released = (path: string) => parseExactly(answers[path]![1]);
  const releasedList = (name: string) => released(`/v1/${name}?limit=200`).data;
  const service = new Service();
  let midtrans: Awaited<ReturnType<typeof mockMidtrans>>;
  let stripe: Awaited<ReturnType<typeof mockStripe>>;

  beforeAll(async () => {
    midtrans = await mockMidtrans(senders.confirmed!.secret);
    stripe = await mockStripe(recording.settings.SOURCES__STRIPE__API_KEY!);
    midtrans.transactions.put(...recording.lookups.midtrans);
    stripe.objects.put(...recording.lookups.stripe);
    midtrans.now = stripe.now = () => service.clock.now();
    const apiUrl = (type: string) => (type === 'stripe' ? stripe.url : midtrans.url);
    const database = await restore(format, storage);
    // Time goes on from where the release stopped, so today's date makes nothing due or expired.
    service.clock.set(recording.stoppedAt);
    await service.start({ ...settingsOf(recording, apiUrl), ...database });
    await upgraded(service);
  });
  afterAll(async () => {
    await service.stop();
    await Promise.all([midtrans.close(), stripe.close()]);
  });

  async function expectReleasedAnswer(path: string): Promise<void> {
    const [releasedStatus, releasedText] = answers[path]!;
    const { status, text } = await service.api('GET', path);
    expect(status, `${path}: ${text}`).toBe(releasedStatus);
    // An error has a new request id each time.
    if (status !== 200) return;
    if (/\/raw($|\?)/.test(path)) return expect(text, path).toBe(releasedText);

    const current = parseExactly(text);
    // The release gave its answers before the unprojected event came.
    current.data &&= current.data.filter(
      (item) => !JSON.stringify(item).includes(unprojected.resourceId),
    );
    expect
      .soft(withoutNewMembers(current, released(path)), path)
      .toEqual(corrected(format, path, released(path)));
  }

  test('stored events give subscriptions their items', async () => {
    const { items } = await service.get('/v1/subscriptions/stripe/sub_1');
    expect(items).toMatchObject([{ quantity: 2 }]);
  });

  async function expectReleasedAnswers(pattern: RegExp): Promise<void> {
    const paths = Object.keys(answers).filter((path) => pattern.test(path));
    expect(paths).not.toEqual([]);
    for (const path of paths) await expectReleasedAnswer(path);
  }

  const RESOURCES = /^\/v1\/(orders|payments|invoices|subscriptions)\b/;

  test('every resource, timeline, event, raw body, endpoint, delivery and rejection reads as before', () =>
    expectReleasedAnswers(/^/));

  test('every resource is in the feed', async () => {
    for (const kind of ['order', 'payment', 'invoice', 'subscription']) {
      const { data } = await service.get(`/v1/${kind}s?limit=200`);
      const changes = (await service.get(`/v1/changes?mode=all&limit=200&kind=${kind}`)).data;
      expect(data).not.toEqual([]);
      expect(
        new Set(changes.flatMap(({ removed, resource }) => (removed ? [] : resource))),
      ).toEqual(new Set(data));
    }
  });

  test('the event that waited for the projector is projected as the release would have', async () => {
    const { changed_at, ...expected } = parseExactly(unprojected.answer[1]);
    const current = withoutNewMembers(await service.get(unprojected.path), expected);
    expect(current).toEqual({ ...expected, paid_at: '2025-08-20T10:00:00Z' });
  });

  test('only the event that waited has written messages', async () => {
    expect(await newMessages(service, recording)).toEqual([
      `invoice.paid ${unprojected.resourceId}`,
    ]);
  });

  test('the upgrade has reached every row, and says so', async () => {
    const { upgrade } = await service.get('/v1/stats');
    const resources = ['orders', 'payments', 'invoices', 'subscriptions'].flatMap(releasedList);
    const total = releasedList('events').length + resources.length;
    expect(upgrade).toEqual({ complete: true, done: total, total });
    expect(
      await service.sql(`SELECT FROM tangguh.outcomes WHERE mode IS NULL
        UNION ALL SELECT FROM tangguh.resources WHERE mode IS NULL`),
    ).toEqual([]);
    await expectSameFromNothing(service);
  });

  test('the movements add up to what the webhooks told of', async () => {
    const rows = await service.sql(
      `SELECT concat_ws(' ', source, currency, sum(amount) FILTER (WHERE type = 'payment'),
                        sum(amount) FILTER (WHERE type <> 'payment')) AS line
       FROM tangguh.movements WHERE mode = 'live' GROUP BY source, currency ORDER BY source`,
    );
    // What came in, and what went back.
    expect(rows.map(({ line }) => line)).toEqual([
      'confirmed IDR 89000.00',
      // A pruned payment, an erased one, one of 90,000, and the invoice that waited.
      'demo IDR 357000.00',
      'midtrans IDR 89000.00 -89000.00',
      // The chargeback of 40 was won.
      'paddle EUR 45.00 -5.00',
      'shopify CAD 120.00 -20.00',
      'signed JPY 1200',
      // Two payments and an invoice; a refund of 20 and a lost dispute.
      'stripe USD 270.00 -110.00',
      'xendit IDR 178000.00 -18000.00',
    ]);
  });

  test('the orders whose amount was covered are marked, so that none is shipped again', async () => {
    const rows = await service.sql(
      'SELECT id FROM tangguh.resources WHERE covered_before_upgrade ORDER BY id',
    );
    expect(rows.map(({ id }) => id)).toEqual(['5001', 'INV/2026/03 #1', 'erased', 'old']);
  });

  test('the counts agree with the lists', async () => {
    const stats = await service.get('/v1/stats');
    for (const name of ['events', 'deliveries']) {
      const { data } = await service.get(`/v1/${name}?limit=200`);
      const listed = (status: string) => data.filter((item) => item.status === status).length;
      const counted = Object.keys(stats[name]).map((status) => [status, listed(status)]);
      expect(stats[name], name).toEqual(Object.fromEntries(counted));
    }
  });

  // A resend asks for a lookup again, which would hide a lost one from the last test.
  test('the lookups still wait', async () => {
    const { data: sources } = await service.get('/v1/sources');
    const waiting = sources.reduce((sum, source) => sum + source.lookups_waiting, 0);
    expect(waiting).toBe(recording.lookups.paymentPaths.length);
  });

  test.for(['orders', 'payments', 'invoices', 'subscriptions'])(
    'the SQL view %s has each row',
    async (name) => {
      const rows = await service.sql(`SELECT id, status, amount::text FROM tangguh.${name}`);
      for (const { id, status, amount } of releasedList(name)) {
        expect(rows).toContainEqual({ id, status, amount });
      }
    },
  );

  test('a rebuild finds no difference', async () => {
    expect(await rebuild(service, { check: true })).toEqual([]);
  });

  test('a replay reads the old bodies into the same facts, and changes nothing', async () => {
    const { body: report } = await service.api('POST', '/v1/events/replay', {});
    await service.settled();

    // The one more is the unprojected event.
    expect(report).toMatchObject({ replayed: releasedList('events').length + 1, changed: 0 });
    await expectReleasedAnswers(RESOURCES);
    await expectReleasedAnswers(/^\/v1\/(events|deliveries)\?/);
  });

  test('a resend is a duplicate, and says the same as what was stored', async () => {
    for (const webhook of recording.webhooks) {
      const { source } = webhook;
      const answer = await sendWebhook(service.url, senders[source]!, webhook, service.clock.now());
      expect(answer, webhook.body).toMatchObject({ reason: 'duplicate' });
      const event = await service.get(
        `/v1/events/${source}/${encodeURIComponent(answer.event_id)}`,
      );
      expect(event.receipts.at(-1).reason, webhook.body).toBe('duplicate');
    }
  });

  test('a published message id is still known, even if its message was pruned', async () => {
    for (const message of recording.published) {
      expect((await service.api('POST', '/v1/messages', message)).status).toBe(200);
    }
  });

  test('what was erased stays erased after a replay, a resend and an import', async () => {
    const { text, source, event } = recording.erased;
    expect(await importEvents(service, source, [event])).toMatchObject({ added: 0, erased: 1 });

    const gone = Object.keys(answers).filter((path) => answers[path]![0] === 410);
    for (const path of gone) await expectReleasedAnswer(path);
    for (const name of ['orders', 'payments', 'events']) {
      expect((await service.api('GET', `/v1/${name}?limit=200`)).text).not.toContain(text);
    }
  });

  test('the waiting deliveries arrive, signed with each of the old secrets', async () => {
    const receiver = await new Receiver().listen();
    async function changeEndpoints(change: (id: string) => object): Promise<void> {
      for (const id of Object.keys(recording.endpointSecrets)) {
        expect((await service.api('PATCH', `/v1/endpoints/${id}`, change(id))).status).toBe(200);
      }
    }
    // If time jumped during an attempt, its lease would end and it would be sent twice.
    await changeEndpoints(() => ({ enabled: false }));
    service.clock.advance(2 * HOUR);
    await changeEndpoints((id) => ({ url: `${receiver.url}/${id}`, enabled: true }));
    await until(async () =>
      expect((await service.get('/v1/deliveries?status=pending')).data).toEqual([]),
    );

    const ids = receiver.requests.map(({ body }) => body.resource.id);
    expect(ids).toContain(unprojected.resourceId);
    for (const { id, endpoint_id, event_id, status, attempt_count } of releasedList('deliveries')) {
      const arrived = receiver.requests.filter(
        ({ path, body }) => path.endsWith(endpoint_id) && body.event_id === event_id,
      );
      expect(arrived, `${status} delivery ${id}`).toHaveLength(status === 'pending' ? 1 : 0);
      if (!arrived[0]) continue;

      const { headers, text } = arrived[0];
      const shown = released(`/v1/deliveries/${id}`).body;
      const expected = { ...shown, delivery_attempt: attempt_count + 1 };
      expect(withoutNewMembers(parseExactly(text), expected)).toEqual(expected);

      const signedAt = new Date(Number(headers['webhook-timestamp']) * 1000);
      const signatures = recording.endpointSecrets[endpoint_id]!.map((secret) =>
        new Webhook(secret).sign(event_id, signedAt, text),
      );
      expect(headers['webhook-signature']!.split(' ').sort()).toEqual(signatures.sort());
    }
  });

  test('the waiting lookups are done', async () => {
    service.clock.advance(2 * HOUR);
    await until(async () => {
      for (const path of recording.lookups.paymentPaths) {
        expect(await service.get(path)).toMatchObject({ status: 'succeeded' });
      }
      expect((await service.get('/v1/events?status=pending')).data).toEqual([]);
    });
    expect(await rebuild(service, { check: true })).toEqual([]);
  });
}
