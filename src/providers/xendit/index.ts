import { derivedId } from '../derived-id.js';
import type { Provider } from '../provider.js';
import { wordOf } from '../status-words.js';
import { xenditApi } from './api.js';
import { callbackOf } from './callback.js';
import { xenditExample } from './example.js';
import { readCallback } from './read.js';

/**
 * These members go into the event id, with the resource's id and status. A change in any of them
 * makes a new event, while a resend stays a duplicate.
 */
const EVENT_ID_MEMBERS = ['updated', 'amount', 'paid_amount', 'captures', 'payment_id'];

export const xendit: Provider = {
  headers: ['webhook-id'],
  api: xenditApi,

  signature: (payload) => ({
    candidates: [payload.requiredHeader('x-callback-token')],
    expected: (secret) => secret,
  }),

  identify(payload) {
    const { type, about, id, data } = callbackOf(payload);
    const state = [about, ...EVENT_ID_MEMBERS.map((name) => data[name])];
    const derived = about && derivedId(payload, [id, wordOf(data.status)], state);
    return { id: payload.header('webhook-id') || derived, type };
  },

  read: readCallback,

  sign: (body, secret) => ({ body, headers: { 'x-callback-token': secret } }),

  example: xenditExample,
};
