import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { newestDelivery, publish, Receiver, subscribe } from '../delivery/receiver.ts';
import { hasServer } from '../support/database.ts';
import { environmentOf } from '../support/environment.ts';
import { envelope } from '../support/events.ts';
import { useService } from '../support/service.ts';
import { card, describeInBrowser, heading, press, shows, useBrowser } from './browser.ts';

describeInBrowser('deliveries and endpoints', () => {
  const service = useService({ shop: { TYPE: 'envelope' } });
  const open = useBrowser(service);

  test('a paid order says that the application was not told, and its dead delivery is retried', async () => {
    const app = await subscribe(service, { event_types: ['order.paid'] }, ({ response }) => {
      response.writeHead(400).end('no such cart');
    });
    await service.play('shop', envelope('payment.succeeded', { order_id: 1001, amount: 5 }));
    await newestDelivery(service, app, { status: 'dead' });
    const page = await open('/orders/1001');

    await shows(card(page, 'Needs attention'), 'Your application has not taken order.paid');
    await card(page, 'Deliveries').getByRole('link', { name: 'order.paid' }).click();
    await shows(card(page, 'Attempts'), 'HTTP 400 no such cart');
    await shows(card(page, 'Message'), '"payment_status": "paid"');
    app.reply = 200;
    await press(page, 'Retry');

    await shows(card(page, 'Attempts'), 'HTTP 200');
    await shows(page.getByRole('main'), 'order.paid Delivered');
    expect(app.types).toEqual(['order.paid', 'order.paid']);
  });

  test('the overview names dead deliveries, and retries them all', async () => {
    const app = await subscribe(service, {}, 400);
    for (let sent = 0; sent < 2; sent++) {
      await publish(service);
      await newestDelivery(service, app, { status: 'dead' });
    }
    const page = await open('/');

    await shows(card(page, 'Needs attention'), '2 dead deliveries');
    app.reply = 200;
    await press(page, 'Retry all');
    await press(page.getByRole('dialog'), 'Retry all');

    await shows(card(page, 'Needs attention'), 'Nothing needs you');
    await app.got(4);
  });

  test('an endpoint is created, tested, edited, rotated, disabled and deleted', async () => {
    const app = await new Receiver().listen();
    const page = await open('/endpoints');
    const dialog = page.getByRole('dialog');
    const stored = async () => (await service.get('/v1/endpoints')).data;
    const takeSecret = async () => {
      const secret = await dialog.getByText(/^whsec_/).innerText();
      await press(dialog, 'I have stored it');
      expect(await page.content()).not.toContain(secret);
      return secret;
    };
    const testIsSignedWith = async (secret: string) => {
      const count = app.requests.length + 1;
      await press(page, 'Send a test');
      const { text, headers } = (await app.got(count)).at(-1)!;
      await shows(page.getByRole('status'), 'The test message was taken');
      expect(new Webhook(secret).verify(text, headers)).toMatchObject({
        event_type: 'endpoint.test',
      });
    };

    await press(page, 'Add endpoint');
    await dialog.getByLabel('URL').fill(app.url);
    await dialog.getByLabel('Event types').fill('order.**');
    await press(dialog, 'Add');
    await shows(dialog.getByRole('alert'), 'event_types must be');
    await dialog.getByLabel('Event types').fill('order.paid, invoice.*');
    await press(dialog, 'Add');
    const first = await takeSecret();
    await testIsSignedWith(first);

    await press(page, 'Edit');
    await dialog.getByLabel('Description').fill('Warehouse');
    await dialog.getByLabel('Requests a second').fill('5');
    await dialog.getByLabel('Mode').selectOption('Live and test');
    await press(dialog, 'Save');
    await shows(heading(page), 'Warehouse');
    expect(await stored()).toMatchObject([
      { rate_limit: 5, mode: 'all', event_types: ['order.paid', 'invoice.*'] },
    ]);

    await press(page, 'Rotate secret');
    await press(dialog, 'Rotate secret');
    const second = await takeSecret();
    expect(second).not.toBe(first);
    await testIsSignedWith(second);

    await press(page, 'Disable');
    await shows(page.getByRole('main'), 'wait until it is enabled');
    await press(page, 'Delete');
    await press(dialog, 'Delete');
    await shows(page.getByRole('main'), 'No endpoints yet');
    expect(await stored()).toEqual([]);
  });

  // The embedded database passes no endpoint over.
  test.runIf(hasServer)(
    'the overview names an endpoint that is passed over, until it is given a mode',
    async () => {
      const sandbox = { TYPE: 'envelope', MODE: 'test', ORDER_PREFIX: 'test-' };
      const live = { TYPE: 'envelope', MODE: 'live' };
      await service.restart(environmentOf({ sandbox, live }, { PORT: new URL(service.url).port }));
      await subscribe(service, { description: 'Warehouse' });
      const page = await open('/');

      await page.getByRole('link', { name: 'Endpoint Warehouse is passed over' }).click();
      await shows(page.getByRole('main'), 'Passed over for test messages');
      await press(page, 'Edit');
      await page.getByLabel('Mode').selectOption('Live only');
      await press(page.getByRole('dialog'), 'Save');
      await shows(card(page, 'Settings'), 'Live only');
      expect(await page.getByRole('main').innerText()).not.toContain('Passed over');
    },
  );
});
