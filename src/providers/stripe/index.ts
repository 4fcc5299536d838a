import { hmac } from '../../platform/signatures/hmac.js';
import { textOf } from '../../platform/values/json.js';
import type { Provider } from '../provider.js';
import { sendTime, valuesNamed } from '../signing.js';
import { stripeApi } from './api.js';
import { stripeExample } from './example.js';
import { eventOf, readStripeEvent } from './read.js';

export const stripe: Provider = {
  signature(payload) {
    const header = payload.requiredHeader('stripe-signature');
    const [sent] = valuesNamed('t', header);
    return {
      timestamp: sendTime(sent, 'stripe-signature'),
      candidates: valuesNamed('v1', header),
      expected: (secret) => hmac(secret, `${sent}.`, payload.body),
    };
  },

  identify(payload) {
    const { id, type } = eventOf(payload);
    return { id: textOf(id), type: textOf(type) };
  },

  mode(payload) {
    const { livemode } = payload.object();
    return typeof livemode === 'boolean' ? (livemode ? 'live' : 'test') : undefined;
  },

  read: (payload, options) => readStripeEvent(eventOf(payload), options),

  api: stripeApi,

  sign: (body, secret, now) => ({
    body,
    headers: { 'stripe-signature': `t=${now},v1=${hmac(secret, `${now}.`, body)}` },
  }),

  example: stripeExample,
};
