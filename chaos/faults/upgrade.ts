import { setTimeout as sleep } from 'node:timers/promises';
import type { Orders } from '../orders.ts';
import type { Databases } from '../stack/databases.ts';
import { type OldOrder, storeAsFormat1 } from '../stack/format-1.ts';
import { secondsSince, waitFor } from '../waiting.ts';
import type { Webhook } from '../wire-format.ts';
import type { Fault, Scene } from './fault.ts';

/** One old order in so many is paid in part, and gets the rest during the upgrade. */
const CONTINUED_EVERY = 20;
const LATE_PAYMENTS_PER_SECOND = 20;

/** It begins the upgrade and kills a replica in it. The upgrade then goes on under the next faults. */
export const UPGRADE: Fault = {
  name: 'upgrade',
  async inject(scene) {
    await scene.upgrade!.begin(scene);
    await sleep(1000);
    if (await scene.upgrade!.isComplete()) throw new Error('the upgrade was over before the kill');
    await scene.random.pick(scene.stack.replicas).restart('SIGKILL');
  },
};

/** The orders that a release of format 1 left behind, and the course of their upgrade. */
export class Upgrade {
  /** Once it has begun: resolves, with a line for the report, when it is complete. */
  ended?: Promise<string>;
  private readonly stored: OldOrder[] = [];
  private readonly latePayments: Webhook[] = [];
  private position?: AsyncDisposable;
  private readonly databases: Databases;

  constructor(databases: Databases, orders: Orders, events: number) {
    this.databases = databases;
    while (this.stored.length < Math.max(2000, events / 10)) {
      const continued = this.stored.length % CONTINUED_EVERY === 0;
      const { id, paymentIds, creation, payments } = orders.add(continued ? 2 : 1);
      this.stored.push([creation, payments[0]!]);
      this.latePayments.push(...payments.slice(1));
      orders[continued ? 'continued' : 'untouched'].add(id);
      orders.untouched.add(paymentIds[0]!);
    }
  }

  store(): Promise<void> {
    return storeAsFormat1(this.databases.primary.url, this.stored);
  }

  /**
   * Locks the upgrade's position as soon as a replica has migrated. It must not run before there are
   * endpoints, or it could write no message that the checks would find.
   */
  hold(): Promise<void> {
    return waitFor('the migration', async () => {
      this.position = await this.databases.hold('SELECT FROM tangguh.upgrades FOR UPDATE');
      return true;
    });
  }

  async begin(scene: Scene): Promise<void> {
    for (const webhook of this.stored.flat()) scene.senders.remember(webhook);
    if (await this.isComplete()) throw new Error('the upgrade was over before the run began');
    await this.position![Symbol.asyncDispose]();
    this.ended = this.follow(scene);
  }

  private async follow({ senders, gauges, findings, random }: Scene): Promise<string> {
    const started = performance.now();
    const milliseconds = (1000 * this.latePayments.length) / LATE_PAYMENTS_PER_SECOND;
    const sending = senders.sendOver(milliseconds, random.shuffle(this.latePayments));
    const line = await waitFor('the upgrade to be complete', () => this.isComplete(), 300).then(
      () => `took ${secondsSince(started).toFixed(0)} s, until ${gauges.period}`,
      (error: Error) => (findings.broken.push(error.message), 'did not end'),
    );
    await sending;
    return `The upgrade of ${this.stored.length} orders ${line}`;
  }

  async isComplete(): Promise<boolean> {
    const unfinished = 'SELECT FROM tangguh.upgrades WHERE finished_at IS NULL';
    return (await this.databases.query(unfinished)).length === 0;
  }
}
