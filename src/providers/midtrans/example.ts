import { pad, product } from '../../platform/values/decimal.js';
import type { Json } from '../../platform/values/json.js';
import { exampleFor } from '../examples.js';
import type { ExampleOptions } from '../provider.js';
import { JAKARTA_OFFSET } from './jakarta-time.js';
import { STAGES } from './read.js';

export function midtransExample(type: string, options: ExampleOptions): Json {
  const { codes } = exampleFor(type, Object.fromEntries(STAGES));
  const time = Temporal.Instant.fromEpochMilliseconds(options.now * 1000)
    .toZonedDateTimeISO(JAKARTA_OFFSET)
    .toPlainDateTime()
    .toString({ smallestUnit: 'second' });
  const half = product(options.amount, '0.5');
  return {
    transaction_id: `txn-${options.orderId}`,
    order_id: options.orderId,
    transaction_status: type === 'challenge' ? 'capture' : type,
    fraud_status: type === 'challenge' ? type : 'accept',
    status_code: codes[0],
    transaction_time: time.replace('T', ' '),
    payment_type: 'credit_card',
    gross_amount: pad(options.amount, 2),
    refund_amount: type.startsWith('partial_') ? pad(half, 2) : undefined,
    currency: options.currency ?? 'IDR',
    metadata: options.metadata,
  };
}
