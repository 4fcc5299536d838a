import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Clock } from '../scheduling/clock.js';
import { Scheduler } from '../scheduling/scheduler.js';
import { Database } from './database.js';

const NOW = `SELECT date_part('epoch', clock_timestamp()) * 1000 AS now`;
const MEASURE_INTERVAL_MS = 60_000;

/**
 * The time by the database's clock, on which all replicas agree. It costs no statement: the replica
 * measures how far its machine's clock is off, and corrects `Clock` by that.
 */
@Injectable()
export class DatabaseClock implements OnModuleInit {
  private offset = 0;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    scheduler: Scheduler,
  ) {
    scheduler.every(MEASURE_INTERVAL_MS, 'database clock', () => this.measure());
  }

  onModuleInit(): Promise<void> {
    return this.measure();
  }

  /** Unix milliseconds. */
  now(): number {
    return this.clock.now() + this.offset;
  }

  private async measure(): Promise<void> {
    const [row] = await this.database.query<{ now: number }>(NOW);
    if (row) this.offset = row.now - Date.now();
  }
}
