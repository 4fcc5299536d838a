import { setTimeout as sleep } from 'node:timers/promises';
import type { Orders } from '../orders.ts';
import type { Senders } from '../senders.ts';
import type { Databases } from '../stack/databases.ts';
import type { Gauges } from './gauges.ts';

const PROBE_INTERVAL_MS = 200;
const POLL_INTERVAL_MS = 50;
/** The server ends a silent projection after a second, which frees the events that it has claimed. */
const CLAIM_TIMEOUT_MS = 1000;

/** All times are those of `performance.now()`. */
interface Probe {
  sentAt: number;
  acknowledgedAt: number;
  period: string;
}

/** A time that does not count as waiting, for the probes that were sent before `sentBefore`. */
interface Excuse {
  from: number;
  until: number;
  sentBefore: number;
}

/** Creates a new order five times a second, and measures the time from its 2xx until it can be read. */
export class Probes {
  private running = true;
  private readonly waiting = new Map<string, Probe>();
  private readonly excuses: Excuse[] = [];
  private readonly databases: Databases;
  private readonly gauges: Gauges;

  constructor(databases: Databases, gauges: Gauges) {
    this.databases = databases;
    this.gauges = gauges;
  }

  /** Goes on until `stop`, and resolves when each probe has been acknowledged. */
  async run(senders: Senders, orders: Orders): Promise<void> {
    void this.poll();
    const sending: Promise<void>[] = [];
    for (; this.running; await sleep(PROBE_INTERVAL_MS)) sending.push(this.send(senders, orders));
    await Promise.all(sending);
  }

  stop(): void {
    this.running = false;
  }

  /** Stops every probe's clock until the result is disposed of. */
  excuseAll(): Disposable {
    return this.excuse(Infinity, Infinity);
  }

  /**
   * For a replica that has just fallen silent. It may have claimed the probes that are under way, so
   * their clocks stop until its claim ends or the result is disposed of. Later probes have no excuse.
   */
  excuseClaimed(): Disposable {
    const now = performance.now();
    return this.excuse(now + CLAIM_TIMEOUT_MS, now);
  }

  /** Notes how long the probes that still cannot be read have waited so far. */
  noteWaiting(): void {
    for (const probe of this.waiting.values()) this.note(probe);
  }

  private excuse(until: number, sentBefore: number): Disposable {
    const excuse = { from: performance.now(), until, sentBefore };
    this.excuses.push(excuse);
    return { [Symbol.dispose]: () => void (excuse.until = Math.min(until, performance.now())) };
  }

  private async send(senders: Senders, orders: Orders): Promise<void> {
    const { id, creation } = orders.add(0);
    const sentAt = performance.now();
    await senders.sendNow([creation], 1);
    this.waiting.set(id, { sentAt, acknowledgedAt: performance.now(), period: this.gauges.period });
  }

  /** It reads the public view, because a read through a frozen replica would itself wait. */
  private async poll(): Promise<void> {
    const query = 'SELECT id FROM tangguh.orders WHERE id = ANY ($1)';
    for (; ; await sleep(POLL_INTERVAL_MS)) {
      if (this.waiting.size === 0) continue;
      const ids = [...this.waiting.keys()];
      const found = await this.databases.query<{ id: string }>(query, [ids]).catch(() => []);
      for (const { id } of found) {
        this.note(this.waiting.get(id)!);
        this.waiting.delete(id);
      }
    }
  }

  private note({ sentAt, acknowledgedAt, period }: Probe): void {
    const now = performance.now();
    let [waited, countedUntil] = [0, acknowledgedAt];
    for (const { from, until, sentBefore } of this.excuses) {
      if (sentAt > sentBefore) continue;
      waited += Math.max(0, from - countedUntil);
      countedUntil = Math.max(countedUntil, until);
    }
    this.gauges.note('wait', waited + Math.max(0, now - countedUntil), period);
  }
}
