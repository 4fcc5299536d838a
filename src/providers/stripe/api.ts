import type { JsonObject } from '../../platform/values/json.js';
import { pageAcross } from '../api-calls.js';
import type { Page, ProviderApi } from '../provider-api.js';
import { EVENTS_PATH, fetchOne, fetchPage, objectIn } from './api-requests.js';
import { LinkedObjects } from './linked-objects.js';
import { PATHS, mappingOf } from './objects.js';

const isProjected = (event: JsonObject): boolean => mappingOf(objectIn(event)) !== undefined;

function projectedOf({ bodies, next }: Page<JsonObject>): Page {
  return { bodies: bodies.filter(isProjected), next };
}

export const stripeApi: ProviderApi = {
  url: () => 'https://api.stripe.com',
  authorization: (key) => `Bearer ${key}`,
  requestsPerSecond: (mode) => (mode === 'live' ? 20 : 10),
  kinds: ['invoice', 'subscription', 'payment', 'order'],

  accounts: {
    // A thin event's context may be a path of accounts, which only `Stripe-Context` takes.
    headers: (account) => ({
      [/^acct_\w+$/.test(account) ? 'stripe-account' : 'stripe-context']: account,
    }),
    label: (event, account) => ({ ...event, account }),
  },

  addressOf(payload) {
    const { account, context } = payload.object();
    return { account: account ?? context };
  },

  async fetch({ type, id }, get) {
    const linked = new LinkedObjects(get);
    if (type === 'order') await linked.addOrder(id);
    else if (type === 'invoice') await linked.addInvoice(id);
    else if (type === 'payment' || type === 'payment_intent') await linked.addPayment(id);
    else return fetchOne(get, type, id);
    return linked.events.filter(isProjected);
  },

  events: async ({ since, cursor }, get) =>
    projectedOf(await fetchPage(get, EVENTS_PATH, { 'created[gte]': since }, cursor)),

  objects: ({ since, cursor }, get) =>
    pageAcross([...PATHS], cursor, async ([type, path], listCursor) => {
      const status = type === 'subscription' ? 'all' : undefined;
      const query = { 'created[gte]': since || undefined, status };
      return projectedOf(await fetchPage(get, path, query, listCursor));
    }),
};
