import type { Provider } from 'tangguh';
import working from '../support/providers/typed-provider.ts';

/** A custom provider with a bug whose error message quotes the API key. */
const provider: Provider = {
  ...working,
  api: {
    ...working.api!,
    authorization: function faultyAuthorization(key) {
      throw new TypeError(`cannot encode ${key}`);
    },
  },
};

export default provider;
