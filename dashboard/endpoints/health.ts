import type { Endpoint } from '../api/shapes.js';
import { sentence } from '../format/words.js';

/** Fewer failures in a row than this happen to any receiver. */
const FAILING = 5;

export function nameOf({ description, url }: Endpoint): string {
  return description ?? new URL(url).host;
}

export function healthOf(endpoint: Endpoint): 'enabled' | 'failing' | 'disabled' {
  if (!endpoint.enabled) return 'disabled';
  return endpoint.secret_readable && endpoint.consecutive_failures < FAILING
    ? 'enabled'
    : 'failing';
}

/** Why an endpoint is disabled or failing. */
export function troubleOf({
  enabled,
  disabled_reason,
  secret_readable,
  consecutive_failures,
}: Endpoint): string {
  if (!enabled) {
    return `${disabled_reason ? sentence(disabled_reason) : ''} Its deliveries wait until it is enabled.`.trim();
  }
  return secret_readable
    ? `The last ${consecutive_failures.toLocaleString()} attempts failed.`
    : 'ENCRYPTION_KEY cannot decrypt its secret. Restore that key, or rotate the secret.';
}
