import { textOf } from '../../platform/values/json.js';
import { excerpt } from '../../platform/values/text.js';
import { basicAuthorization, getObject, unexpected } from '../api-calls.js';
import { ApiFailure, type ProviderApi } from '../provider-api.js';
import { withoutSignature } from './signature.js';

/** Takes an order id as well as a transaction id, and then tells of the order's latest attempt. */
const STATUS = '/v2/{id}/status';

export const midtransApi: ProviderApi = {
  url: (mode) => `https://api.${mode === 'live' ? '' : 'sandbox.'}midtrans.com`,
  authorization: basicAuthorization,
  usesSecret: true,
  confirms: true,
  requestsPerSecond: () => 20,
  kinds: ['payment', 'order'],

  async fetch({ id }, get) {
    const body = (await getObject(get, STATUS, id))?.body;
    if (!body) return [];
    // Errors come as HTTP 200 with the code in the body, where 407 is only an expired payment.
    const code = Number(textOf(body.status_code));
    if (code === 404) return [];
    if (body.transaction_status != null) return [withoutSignature(body)];
    if (!(code >= 400)) throw unexpected(STATUS);
    const message = excerpt(textOf(body.status_message) ?? '', 200);
    throw new ApiFailure(`Midtrans answered ${code} ${message}`.trim(), code);
  },
};
