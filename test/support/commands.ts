import { ADMIN_TOKEN } from './environment.ts';
import { tangguh } from './process.ts';
import type { Service } from './service.ts';

/** Runs the built command at a service. `json` is its result, if it was given `--json`. */
export async function command(service: Service, ...args: string[]) {
  const run = await tangguh(args, { TANGGUH_URL: service.url, ADMIN_TOKEN });
  return { ...run, json: args.includes('--json') ? JSON.parse(run.stdout) : undefined };
}

/** Takes every step of a rebuild through the API, and gives the differences. */
export async function rebuild(service: Service, options: object = {}) {
  const differences = [];
  for (let cursor; cursor !== null;) {
    const { status, body } = await service.api('POST', '/v1/rebuild', { ...options, cursor });
    if (status !== 200) throw new Error(body.details);
    differences.push(...body.differences);
    cursor = body.next_cursor;
  }
  return differences;
}

export async function importEvents(service: Service, source: string, events: object[]) {
  const lines = events.map((event) => JSON.stringify(event)).join('\n');
  const { body } = await service.api('POST', `/v1/events/${source}/import`, lines);
  await service.settled();
  return body;
}
