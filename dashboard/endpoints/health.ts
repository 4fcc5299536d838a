import type { Endpoint } from '../../client/src/index.js';
import { sentence } from '../format/words.js';

/**
 * Any receiver fails now and then, so an endpoint counts as failing only after this many in a row.
 */
const FAILING_THRESHOLD = 5;

export function nameOf({ description, url }: Endpoint): string {
  return description ?? new URL(url).host;
}

export function healthOf(endpoint: Endpoint): 'enabled' | 'failing' | 'disabled' {
  if (!endpoint.enabled) return 'disabled';
  return endpoint.secret_readable && endpoint.consecutive_failures < FAILING_THRESHOLD
    ? 'enabled'
    : 'failing';
}

/** Why an endpoint is disabled or failing. */
export function problemOf({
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
