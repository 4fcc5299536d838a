import { textOf } from '../../platform/values/json.js';
import { excerpt } from '../../platform/values/text.js';
import { basicAuthorization, getObject, unexpectedAnswer } from '../api-calls.js';
import { ApiFailure, type ProviderApi } from '../provider-api.js';
import { withoutSignature } from './signature.js';

/** This path takes a transaction id or an order id. For an order it returns the latest attempt. */
const STATUS_PATH = '/v2/{id}/status';

export const midtransApi: ProviderApi = {
  url: (mode) => `https://api.${mode === 'live' ? '' : 'sandbox.'}midtrans.com`,
  authorization: basicAuthorization,
  usesSecret: true,
  confirms: true,
  requestsPerSecond: () => 20,
  kinds: ['payment', 'order'],

  async fetch({ id }, get) {
    const body = (await getObject(get, STATUS_PATH, id))?.body;
    if (!body) return [];
    // Midtrans reports errors as HTTP 200, with the code in the body. A body that has a status is
    // no error whatever its code: an expired payment has 407.
    const code = Number(textOf(body.status_code));
    if (code === 404) return [];
    if (body.transaction_status != null) return [withoutSignature(body)];
    if (!(code >= 400)) throw unexpectedAnswer(STATUS_PATH);
    const message = excerpt(textOf(body.status_message) ?? '', 200);
    throw new ApiFailure(`Midtrans answered ${code} ${message}`.trim(), code);
  },
};
