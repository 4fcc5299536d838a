import type { Payload } from '../providers/payload.js';
import { readEvent } from '../providers/read-event.js';
import type { Source } from '../providers/source.js';
import type { Client } from './client.js';

interface Readiness {
  details?: { database?: { embedded?: boolean } };
}

/**
 * Throws if a made-up event would be live on a server. It could have a real order shipped there, and would
 * stay in the log and the totals for good. `advice` says what to do instead.
 */
export async function refuseLive(
  client: Client,
  source: Source,
  payload: Payload,
  advice: string,
): Promise<void> {
  if (readEvent(source, payload).mode !== 'live') return;
  // The settings here need not be the server's, so the server is asked which database it has.
  const response = await client.fetch('/health/ready', {});
  const health = (await response.json().catch(() => null)) as Readiness | null;
  if (health?.details?.database?.embedded) return;
  throw new Error(
    `a made-up event at ${source.name} would count as real money on this server. ${advice}`,
  );
}
