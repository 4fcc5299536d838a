import { hostname } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { until } from '../support/client.ts';
import { hasServer } from '../support/database.ts';
import { Service, useService } from '../support/service.ts';
import { describeInBrowser, loaded, shows, useBrowser } from './browser.ts';

describeInBrowser('the overview', () => {
  const service = useService({});
  const open = useBrowser(service);

  test('names a replica whose clock is off, until it is right again', async () => {
    // The embedded database has room for no second replica.
    const skewed = hasServer ? await new Service().start(service.environment) : service;
    if (hasServer) onTestFinished(() => skewed.stop());
    const skewBy = async (milliseconds: number) => {
      skewed.clock.machineSkew = milliseconds;
      await until(async () => {
        skewed.clock.advance(100);
        expect((await service.get('/v1/stats')).skewed_replicas).toHaveLength(milliseconds ? 1 : 0);
      });
    };

    await skewBy(-7 * 3_600_000);
    const page = await open('/');
    const name = `${hostname()}:${new URL(skewed.url).port}`;
    await shows(
      page.getByRole('main'),
      `The clock of replica ${name} is 7 h behind the database's`,
    );

    await skewBy(0);
    await page.reload();
    await loaded(page);
    await shows(page.getByRole('main'), 'Events stored');
    expect(await page.getByText('The clock of replica').count()).toBe(0);
  });
});
