import { hmac, objectOf, type Provider, textOf } from 'tangguh';

/** A custom provider with lookups, written against the package's exported types alone. */
const provider: Provider = {
  signature: (payload) => ({
    candidates: [payload.requiredHeader('x-signature')],
    expected: (secret) => hmac(secret, '', payload.body),
  }),
  sign: (body, secret) => ({ body, headers: { 'x-signature': hmac(secret, '', body) } }),
  identify: () => ({}),

  read(payload) {
    const { id, status, version } = payload.object();
    const subject = { kind: 'payment', id } as const;
    return payload.origin === 'lookup'
      ? { subject, statements: [{ version, fetched: true, fields: { status } }] }
      : { subject, lookup: { type: 'payment', id: textOf(id) ?? '' } };
  },

  api: {
    url: () => 'http://127.0.0.1:1',
    authorization: (key) => `Token ${key}`,
    requestsPerSecond: () => 10,
    kinds: ['payment'],
    async fetch({ id }, get) {
      const answer = await get(`/payments/${encodeURIComponent(id)}`);
      return answer ? [objectOf(answer.body)] : [];
    },
  },
};

export default provider;

// @ts-expect-error: the types are real, so a kind that does not exist is refused.
export const wrong: Provider['read'] = () => ({ subject: { kind: 'cart', id: 1 }, statements: [] });
