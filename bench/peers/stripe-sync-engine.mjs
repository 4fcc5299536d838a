// stripe-sync-engine behind Fastify, with its default settings and logging on.
import { createRequire } from 'node:module';
import Fastify from 'fastify';

// Its ES module build cannot find its own migrations.
const { runMigrations, StripeSync } = createRequire(import.meta.url)(
  '@supabase/stripe-sync-engine',
);
const { DATABASE_URL, SECRET, PORT } = process.env;

const app = Fastify({ logger: true });
await runMigrations({ databaseUrl: DATABASE_URL, schema: 'stripe', logger: app.log });
const sync = new StripeSync({
  poolConfig: { connectionString: DATABASE_URL },
  stripeSecretKey: 'sk_test_unused',
  stripeWebhookSecret: SECRET,
  logger: app.log,
});
// By default it does not call Stripe for an invoice event. If it ever tries, the run fails here.
sync.stripe = { webhooks: sync.stripe.webhooks };

app.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_, body, done) =>
  done(null, body),
);
app.get('/health/ready', () => ({}));
app.post('/webhooks/stripe', async ({ body, headers }) => {
  await sync.processWebhook(body, headers['stripe-signature']);
  return { received: true };
});
await app.listen({ host: '127.0.0.1', port: Number(PORT) });
