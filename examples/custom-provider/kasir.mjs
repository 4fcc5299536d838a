// Kasir is a made-up gateway. It posts a form, and signs its bytes with HMAC-SHA256.
import { createHmac } from 'node:crypto';

const STATUSES = new Map([
  ['WAITING', 'pending'],
  ['EXPIRED', 'expired'],
  ['PAID', 'succeeded'],
]);

const formOf = (payload) => Object.fromEntries(new URLSearchParams(payload.body.toString()));
const digest = (secret, body) => createHmac('sha256', secret).update(body).digest('hex');

/** @type {import('tangguh').Provider} */
export default {
  defaultCurrency: 'IDR',

  signature: (payload) => ({
    candidates: [payload.requiredHeader('x-kasir-signature').toLowerCase()],
    expected: (secret) => digest(secret, payload.body),
  }),

  identify(payload) {
    const form = formOf(payload);
    return { id: form.notification_id, type: form.state };
  },

  read(payload) {
    const form = formOf(payload);
    const fields = {
      // A state that is not in the table is passed on, so that the event is quarantined.
      status: STATUSES.get(form.state) ?? form.state,
      provider_status: form.state,
      order_id: form.reference,
      amount: form.total,
    };
    return {
      subject: { kind: 'payment', id: form.payment_id },
      statements: [{ time: form.changed_at, fields }],
    };
  },

  // The rest is optional: `forward` is for `raw.*` subscribers, the others for `tangguh send`.
  forward: formOf,

  example: (state, { unique, orderId, amount, now }) => ({
    notification_id: unique,
    payment_id: `ks_${orderId}`,
    reference: orderId,
    total: amount,
    changed_at: now,
    state,
  }),

  sign(json, secret) {
    const body = Buffer.from(new URLSearchParams(JSON.parse(json.toString())).toString());
    const type = 'application/x-www-form-urlencoded';
    return { body, headers: { 'content-type': type, 'x-kasir-signature': digest(secret, body) } };
  },
};
