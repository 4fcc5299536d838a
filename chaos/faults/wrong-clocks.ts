import { setTimeout as sleep } from 'node:timers/promises';
import { AS_ADMIN } from '../api.ts';
import type { Fault, Scene } from './fault.ts';

const DURATION_MS = 2500;
/** Receivers take this long to answer, so that a lease that is ended too early finds attempts under way. */
const RECEIVER_DELAY_MS = 300;
const SKEW_TOLERANCE_MS = 5000;

export const WRONG_CLOCKS: Fault[] = [wrongClock('30s', 30_000), wrongClock('7h', 7 * 3_600_000)];

function wrongClock(label: string, offsetMs: number): Fault {
  return {
    name: `clock-${label}`,
    async inject(scene) {
      const { stack, senders, orders, findings, random } = scene;
      const replica = random.pick(stack.replicas);
      const sign = random.pick([1, -1]);
      const cause = `a clock that is ${label} ${sign > 0 ? 'ahead' : 'behind'}`;
      await replica.restart('SIGKILL', sign * offsetMs);

      const order = orders.add(50);
      const repeats = await countRepeats(scene, async () => {
        if (!(await senders.probe(replica.url)))
          findings.broken.push(`a replica with ${cause} refused a good event`);
        await senders.sendOver(DURATION_MS, [order.creation, ...order.payments]);
        await sleep(RECEIVER_DELAY_MS);
      });
      if (repeats > 0) findings.doubled.push(`${repeats} deliveries were sent again with ${cause}`);
      const skew = await reportedSkewMs(replica.url);
      if (!(Math.abs(skew - sign * offsetMs) < SKEW_TOLERANCE_MS)) {
        findings.broken.push(`a replica with ${cause} reports a skew of ${skew} ms`);
      }
      await replica.restart('SIGKILL');
    },
  };
}

/** It is `NaN` if the replica has no such metric. */
async function reportedSkewMs(url: string): Promise<number> {
  const metrics = await (await fetch(`${url}/metrics`, { headers: AS_ADMIN })).text();
  return 1000 * Number(/^webhook_clock_skew_seconds (\S+)$/m.exec(metrics)?.[1]);
}

/** Counts how often a receiver takes a message twice during `work`. What a crash repeats began before. */
async function countRepeats({ receivers }: Scene, work: () => Promise<void>): Promise<number> {
  let repeats = 0;
  for (const receiver of receivers) {
    const taken = new Set<string>();
    receiver.delayMs = RECEIVER_DELAY_MS;
    receiver.onTake = (id) => (taken.has(id) ? repeats++ : taken.add(id));
  }
  await work();
  for (const receiver of receivers) Object.assign(receiver, { delayMs: 0, onTake: undefined });
  return repeats;
}
