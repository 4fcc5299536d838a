import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault } from './faults.ts';
import type { Random } from './random.ts';
import type { Senders } from './senders.ts';
import type { Stack } from './stack/stack.ts';
import type { Sendable } from './traffic.ts';
import { secondsSince, waitFor } from './waiting.ts';

/** About how long a fault and the recovery from it take. */
const SECONDS_PER_FAULT = 5;
const TICK_SECONDS = 0.02;

export interface Outcome {
  fault: Fault;
  /** The number of requests that got no 2xx during the fault. */
  failures: number;
  /** Seconds from the end of the fault until the balancer and every replica accepted an event. */
  resumedAfter: number;
}

/** Sends the events while the faults inject, one after another. */
export class Storm {
  private faultsLeft = 0;
  private readonly stack: Stack;
  private readonly senders: Senders;
  private readonly random: Random;

  constructor(stack: Stack, senders: Senders, random: Random) {
    this.stack = stack;
    this.senders = senders;
    this.random = random;
  }

  async run(events: Sendable[], faults: Fault[]): Promise<Outcome[]> {
    this.faultsLeft = faults.length;
    const sending = this.spread(events);
    const outcomes: Outcome[] = [];
    for (const fault of faults) {
      const outcome = await this.runFault(fault);
      const place = `${outcomes.push(outcome)}/${faults.length}`.padStart(7);
      const failed = `${String(outcome.failures).padStart(5)} failed requests`;
      const resumed = `resumed in ${outcome.resumedAfter.toFixed(1)} s`;
      console.log(`${place}  ${fault.name.padEnd(38)}${failed}, ${resumed}`);
      this.faultsLeft--;
    }
    await sending;
    await waitFor('the senders to finish', () => this.senders.unfinished === 0, 300);
    return outcomes;
  }

  /** Paces the events so that some are still being sent during the last fault. */
  private async spread(events: Sendable[]): Promise<void> {
    for (let sent = 0, due = 0; sent < events.length; await sleep(TICK_SECONDS * 1000)) {
      const share = ((events.length - due) * TICK_SECONDS) / (this.faultsLeft * SECONDS_PER_FAULT);
      due +=
        this.faultsLeft > 0 ? share : Math.max(0, Math.min(20, 1000 - this.senders.unfinished));
      for (const event of events.slice(sent, Math.floor(due))) this.senders.send(event);
      sent = Math.floor(due);
    }
  }

  private async runFault(fault: Fault): Promise<Outcome> {
    const { stack, senders } = this;
    await sleep(this.random.between(200, 800));
    if (fault.routine) await waitFor('the last fault to pass', () => senders.healthy);
    const before = senders.failures;

    await fault.inject(stack, this.random);

    const ended = performance.now();
    await Promise.all([stack, ...stack.replicas].map(({ url }) => this.resumed(url)));
    return { fault, failures: senders.failures - before, resumedAfter: secondsSince(ended) };
  }

  private resumed(url: string): Promise<void> {
    return waitFor(`${url} to take an event`, () => this.senders.probe(url));
  }
}
