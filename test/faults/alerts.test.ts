import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useService } from '../support/service.ts';
import { invoicePaid, SHOP } from './support/load.ts';

const service = useService(SHOP);
const rules = readFileSync('deploy/alerts.yml', 'utf8');

test('every series that an alert reads is one that a replica shows', async () => {
  await service.play('shop', invoicePaid());
  const { text } = await service.api('GET', '/metrics');

  const selectors = rules.match(/webhook_\w+(\{\w+="\w+"\})?/g)!;
  expect(selectors.filter((selector) => !text.includes(`\n${selector}`))).toEqual([]);
});

test('the operations page says what to do on each alert', () => {
  const page = readFileSync('docs/operations.md', 'utf8');
  const names = rules.match(/(?<=alert: )\w+/g)!;
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
