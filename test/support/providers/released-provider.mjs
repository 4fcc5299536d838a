// A custom provider that uses only what the first release documented. It stands for the files that users
// have written since, so never change it to follow the interface.
import { createHmac } from 'node:crypto';

const digest = (secret, body) => createHmac('sha256', secret).update(body).digest('hex');

export default {
  defaultCurrency: 'USD',
  signature: (payload) => ({
    candidates: [payload.requiredHeader('x-signature')],
    expected: (secret) => digest(secret, payload.body),
  }),
  sign: (body, secret) => ({ body, headers: { 'x-signature': digest(secret, body) } }),
  identify: () => ({}),

  read(payload) {
    const { kind, id, role, part, at, status, amount, amount_refunded, order } = payload.object();
    const statement = {
      part: role && { role, id: part },
      time: at,
      fields: { status, amount, amount_refunded, order_id: order },
    };
    return { subject: { kind, id }, statements: [statement] };
  },
};
