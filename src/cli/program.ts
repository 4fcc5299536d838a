import { Command } from 'commander';
import { messageOf } from '../values/refusal.js';

/** Each command loads its own code when it runs, so that help and the small ones start at once. */
export async function run(argv: string[]): Promise<void> {
  const program = new Command('tangguh').description(
    'Verifies, stores and projects payment webhooks. Settings come from the environment and .env.',
  );

  program
    .command('serve')
    .description('run the service')
    .action(async () => (await import('./serve.js')).serve());

  program
    .command('migrate')
    .description('bring the database up to date and exit; serve does this too')
    .action(async () => (await import('./migrate.js')).migrate());

  try {
    await program.parseAsync(argv);
  } catch (error) {
    console.error(`tangguh: ${messageOf(error)}`);
    process.exit(1);
  }
}
