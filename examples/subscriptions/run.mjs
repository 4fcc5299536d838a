// Plays one account's trial, upgrade and cancellation.
import { startTangguh } from '../start-tangguh.mjs';
import { connectBilling } from './access.mjs';

await using tangguh = await startTangguh();
const accessOf = connectBilling(await tangguh.accessFor('app', 'read'));

async function show() {
  const { canExport, seats } = await accessOf('42');
  console.log(`Account 42 ${canExport ? 'may' : 'may not'} export, and has ${seats} seats\n`);
}

await show();
for (const [step, options] of [
  '--price basic --quantity 2 --status trialing',
  '--price pro --quantity 5',
  '--price pro --quantity 5 --status canceled',
].entries()) {
  await tangguh.send(`customer.subscription.updated --user 42 ${options}`);
  await tangguh.admin.subscriptions.waitFor(
    'stripe',
    'sub_user-42',
    ({ revision }) => revision > step,
  );
  await show();
}
