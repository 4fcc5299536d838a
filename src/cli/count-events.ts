import type { Client } from './client.js';

/** Counts all events, or those in one status, to give a progress bar its total. */
export async function countEvents(client: Client, status?: string): Promise<number> {
  const { events } = await client.api.stats.get();
  return Object.entries(events)
    .filter(([name]) => name === (status?.toLowerCase() ?? name))
    .reduce((total, [, count]) => total + count, 0);
}
