import { instantAt } from '../../platform/values/instant.js';
import type { Json, JsonObject } from '../../platform/values/json.js';
import { EXAMPLE_PERIOD_SECONDS, exampleFor } from '../examples.js';
import { toMinorUnits } from '../minor-units.js';
import type { ExampleOptions } from '../provider.js';
import { paddleDigits } from './read.js';

export function paddleExample(type: string, options: ExampleOptions): Json {
  const { orderId, currency: currency_code = 'USD' } = options;
  const occurred_at = instantAt(options.now * 1000);
  const amount = String(toMinorUnits(options.amount, paddleDigits(currency_code)));
  const common = { currency_code, customer_id: 'ctm_example', custom_data: { order_id: orderId } };
  const captured = [{ amount, status: 'captured', captured_at: occurred_at }];

  const transaction = (status: string, payments: Json[] = []): JsonObject => ({
    id: `txn_${orderId}`,
    status,
    details: { totals: { grand_total: amount } },
    payments,
    ...common,
  });
  const subscription = (status: string): JsonObject => ({
    id: `sub_${orderId}`,
    status,
    items: [{ quantity: 1, price: { unit_price: { amount, currency_code } } }],
    current_billing_period: { ends_at: instantAt((options.now + EXAMPLE_PERIOD_SECONDS) * 1000) },
    scheduled_change: null,
    ...common,
  });
  const data = exampleFor(type, {
    'transaction.billed': transaction('billed'),
    'transaction.past_due': transaction('past_due'),
    'transaction.paid': transaction('paid', captured),
    'transaction.completed': transaction('completed', captured),
    'transaction.canceled': transaction('canceled'),
    'adjustment.created': {
      id: `adj_${options.unique}`,
      transaction_id: `txn_${orderId}`,
      action: 'refund',
      status: 'approved',
      totals: { total: amount },
      currency_code,
    },
    'subscription.activated': subscription('active'),
    'subscription.past_due': subscription('past_due'),
    'subscription.paused': subscription('paused'),
    'subscription.canceled': subscription('canceled'),
  });
  return { event_id: `evt_${options.unique}`, event_type: type, occurred_at, data };
}
