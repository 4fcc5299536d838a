import { hmac } from '../../../src/platform/signatures/hmac.ts';

/** A custom provider whose events carry their own `Report`, so that a test can state any fact. */
export default {
  signature: (payload) => ({
    candidates: [payload.requiredHeader('x-signature')],
    expected: (secret) => hmac(secret, '', payload.body),
  }),
  identify: (payload) => ({ id: payload.object().event_id }),
  read: (payload) => JSON.parse(payload.body.toString()).report,
  sign: (body, secret) => ({ body, headers: { 'x-signature': hmac(secret, '', body) } }),
};
