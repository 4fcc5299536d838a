import { setImmediate as nextTurn } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { asCaller, BACKGROUND } from '../database/caller.js';
import { Log, stackOf } from '../logging/log.js';
import { messageOf } from '../values/refusal.js';
import { Clock } from './clock.js';

/** One round of work. It may give the milliseconds until the next round, in place of the interval. */
export type Task = () => Promise<number | void>;

const MAX_WAIT_AFTER_ERROR_MS = 60_000;

/** Runs a task again and again, never twice at once. An error is logged and never ends it. */
export class Loop {
  private running?: Promise<void>;
  private woken = false;
  private active = false;
  /** The error of the last round, so that one that repeats is logged once. */
  private failure?: string;
  private cancelWait?: () => void;

  constructor(
    private readonly name: string,
    private readonly intervalMs: number,
    private readonly task: Task,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** Runs the next round as soon as the current one has ended. */
  wake(): void {
    this.woken = true;
    if (this.active) this.running ??= this.run();
  }

  start(): void {
    this.active = true;
    this.wake();
  }

  /** If the loop has been woken, it runs that last round before it stops. */
  async stop(): Promise<void> {
    this.active = false;
    this.cancelWait?.();
    await this.running;
    if (this.woken) await this.round();
  }

  private async run(): Promise<void> {
    this.cancelWait?.();
    let wait: number;
    do {
      // Without a turn of the event loop, a task that does no I/O would block the process.
      const turn = nextTurn();
      wait = await this.round();
      if (wait <= 0) await turn;
    } while (this.active && (this.woken || wait <= 0));
    this.running = undefined;
    if (this.active) this.cancelWait = this.clock.after(wait, () => this.wake());
  }

  private async round(): Promise<number> {
    this.woken = false;
    try {
      const wait = await this.task();
      if (this.failure !== undefined) this.log.info({ loop: this.name }, 'background work resumed');
      this.failure = undefined;
      return wait ?? this.intervalMs;
    } catch (error) {
      const fields = { loop: this.name, details: messageOf(error), stack: stackOf(error) };
      if (fields.details !== this.failure) {
        this.log.error(fields, 'background work failed and will be retried');
      }
      this.failure = fields.details;
      this.woken = false;
      return Math.min(this.intervalMs, MAX_WAIT_AFTER_ERROR_MS);
    }
  }
}

/** Starts every loop with the application, and stops them before the database closes. */
@Injectable()
export class Scheduler implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly loops: Loop[] = [];
  private precondition?: () => Promise<void> | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** A round runs as `caller`, and not as the request that may have woken it. */
  every(intervalMs: number, name: string, task: Task, caller = BACKGROUND): Loop {
    const round: Task = () => this.precondition?.()?.then(task) ?? task();
    const loop = new Loop(name, intervalMs, () => asCaller(caller, round), this.clock, this.log);
    this.loops.push(loop);
    return loop;
  }

  /** Every round of every loop first waits for what `precondition` gives, if anything. */
  beforeEachRound(precondition: () => Promise<void> | undefined): void {
    this.precondition = precondition;
  }

  onApplicationBootstrap(): void {
    for (const loop of this.loops) loop.start();
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.loops.map((loop) => loop.stop()));
  }
}
