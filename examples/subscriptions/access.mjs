// All that the app knows of billing. In your application, import from 'tangguh-client'.
import { Tangguh } from '#tangguh-client';

export function connectBilling({ url, token }) {
  const tangguh = new Tangguh({ url, token });

  /** One call says what the account may use. `user_id` is in its subscription's metadata. */
  return async function accessOf(user_id) {
    const { data: items } = await tangguh.entitlements.list({ user_id });
    return {
      canExport: items.some(({ lookup_key }) => lookup_key === 'pro'),
      seats: items.reduce((seats, { quantity }) => seats + (quantity ?? 0), 0),
    };
  };
}
