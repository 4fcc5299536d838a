import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Clock, type ClockSample } from '../scheduling/clock.js';
import { Scheduler } from '../scheduling/scheduler.js';
import { asCaller, INTAKE } from './caller.js';
import { Database } from './database.js';

const NOW = `SELECT date_part('epoch', clock_timestamp()) * 1000 AS now`;
const INTERVAL_MS = 1000;
/** A slower sample leaves the time too uncertain, so another is taken, up to `MAX_SAMPLES`. */
const GOOD_ROUND_TRIP_MS = 50;
const MAX_SAMPLES = 3;
/** If the machine's clock moves by this much against the monotonic one, the time is in doubt. */
const STEP_MS = 500;
/** How long work waits for a measurement while the time is in doubt. */
const MAX_WAIT_MS = 1000;

/** Keeps `Clock` at the database's time, from before the first request. */
@Injectable()
export class ClockSync implements OnModuleInit {
  private measuring?: Promise<void>;
  private measuredSkew = 0;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    scheduler: Scheduler,
  ) {
    scheduler.every(INTERVAL_MS, 'clock', () => this.measure());
    scheduler.beforeEachRound(() => this.confirm());
  }

  onModuleInit(): Promise<void> {
    return this.measure();
  }

  /** Callers that come during a measurement share it. Intake may wait for it, so it uses intake's connections. */
  measure(): Promise<void> {
    return (this.measuring ??= asCaller(INTAKE, () => this.takeSamples()).finally(
      () => (this.measuring = undefined),
    ));
  }

  /**
   * Gives something to wait for if the machine's clock has stepped since the last measurement. Either
   * it was set, which changes nothing, or the machine was suspended, which stops the monotonic clock
   * and leaves `Clock` behind. Only the database can tell which. It never rejects.
   */
  confirm(): Promise<void> | undefined {
    if (Math.abs(this.clock.skew() - this.measuredSkew) < STEP_MS) return undefined;
    const measured = this.measure().catch(() => undefined);
    return Promise.race([measured, sleep(MAX_WAIT_MS, undefined, { ref: false })]);
  }

  private async takeSamples(): Promise<void> {
    for (let taken = 0; taken < MAX_SAMPLES; taken++) {
      const skewBefore = this.clock.skew();
      const sample = await this.sample();
      // A sample from before a suspension says nothing about the time after it.
      if (Math.abs(this.clock.skew() - skewBefore) >= STEP_MS) continue;
      this.clock.correct(sample);
      this.measuredSkew = this.clock.skew();
      if (sample.receivedAt - sample.sentAt <= GOOD_ROUND_TRIP_MS) return;
    }
  }

  /** The wait for a connection is no part of the round trip. */
  private sample(): Promise<ClockSample> {
    return this.database.connection(async (sql) => {
      const sentAt = performance.now();
      const [{ now }] = (await sql.query(NOW)) as [{ now: number }];
      return { databaseTime: now, sentAt, receivedAt: performance.now() };
    });
  }
}
