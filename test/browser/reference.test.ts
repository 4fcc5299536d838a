import { expect, test } from 'vitest';
import { ADMIN_TOKEN } from '../support/environment.ts';
import { useService } from '../support/service.ts';
import { describeInBrowser, useBrowser } from './browser.ts';

describeInBrowser('the API reference', () => {
  const service = useService({ shop: { TYPE: 'envelope' } });
  const visit = useBrowser(service);

  test('shows the routes and makes a call, with no other host and no inline code', async () => {
    const policy = (await service.fetch('/docs')).headers.get('content-security-policy');
    expect(policy).toContain("default-src 'none'");
    expect(policy).not.toContain('unsafe');

    const page = await visit('/docs', { token: null });
    await page.getByRole('button', { name: 'Authorize', exact: true }).click();
    await page.locator('.modal-ux input').fill(ADMIN_TOKEN);
    await page.getByRole('button', { name: 'Apply credentials' }).click();
    await page.getByRole('button', { name: 'Close' }).last().click();

    await page.getByText('List the sources').click();
    await page.getByRole('button', { name: 'Try it out' }).click();
    await page.getByRole('button', { name: 'Execute' }).click();
    expect(await page.locator('.live-responses-table').innerText()).toContain('"envelope"');
  });
});
