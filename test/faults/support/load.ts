import { expect } from 'vitest';
import { readSources } from '../../../src/ingestion/sources/read-sources.ts';
import { afterFile } from '../../support/clean-up.ts';
import { Client, until } from '../../support/client.ts';
import { envelope } from '../../support/events.ts';
import { Program } from '../../support/process.ts';

export const SHOP = { shop: { TYPE: 'envelope' } };

let invoices = 0;

/** An event about an invoice of its own. */
export const invoicePaid = (more: object = {}) =>
  envelope('invoice.paid', { invoice_id: `inv_${++invoices}`, amount: 10, ...more });

/** `tangguh serve` as a process, with a client for it. */
export async function serve(environment: Record<string, string>) {
  const program = new Program(['serve'], environment);
  afterFile.defer(() => program.stop('SIGKILL'));
  return { program, client: new Client(await program.ready(), await readSources(environment)) };
}

/** Senders that post new events without a pause. A request that got no answer has status 0. */
export class Load {
  readonly acknowledged: string[] = [];
  readonly statuses = new Set<number>();
  private running = true;
  private readonly senders: Promise<void>[];

  constructor(client: Client, senders = 8) {
    this.senders = Array.from({ length: senders }, async () => {
      while (this.running) {
        const event = invoicePaid();
        const { status } = await client.send('shop', event).catch(() => ({ status: 0 }));
        this.statuses.add(status);
        if (status === 202) this.acknowledged.push(event.event_id);
        if (status === 0) return;
      }
    });
  }

  /** Waits until this many more events have been acknowledged. */
  async gained(count: number): Promise<void> {
    const goal = this.acknowledged.length + count;
    await until(() => expect(this.acknowledged.length).toBeGreaterThanOrEqual(goal));
  }

  async stop(): Promise<void> {
    this.running = false;
    await Promise.all(this.senders);
  }
}

export async function expectApplied(client: Client, eventIds: string[]): Promise<void> {
  await client.settled();
  const applied = new Set<string>();
  for (let cursor = ''; cursor !== null;) {
    const page = await client.get(
      `/v1/events?status=applied&limit=200${cursor && `&cursor=${cursor}`}`,
    );
    for (const { event_id } of page.data) applied.add(event_id);
    cursor = page.next_cursor;
  }
  expect(eventIds.length).toBeGreaterThan(0);
  expect(eventIds.filter((id) => !applied.has(id))).toEqual([]);
}

export function expectUnavailable({ status, headers, body }, reason = 'unavailable'): void {
  expect([status, body.reason, headers.get('retry-after')]).toEqual([503, reason, '2']);
}
