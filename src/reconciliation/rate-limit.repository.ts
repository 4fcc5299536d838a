import { Injectable } from '@nestjs/common';
import { Database } from '../platform/database/database.js';
import { instantAt } from '../platform/values/instant.js';
import { RateLimitEntity } from './entities.js';
import { reserveRequestSlot } from './sql/reserve-request-slot.js';

/** Spaces out the requests that all replicas send for a source. Times are in Unix milliseconds. */
@Injectable()
export class RateLimitRepository {
  /** Each source's latest reservation, settled or not. */
  private readonly reservations = new Map<string, Promise<unknown>>();

  constructor(private readonly database: Database) {}

  /** Reserves the time of one request, at least `gapMs` after that of the request before. */
  async reserveSlot(
    source: string,
    now: number,
    gapMs: number,
  ): Promise<{ sendAt: number; pausedUntil: number }> {
    const [slot] = await this.inTurn(source, () =>
      this.database.call(reserveRequestSlot, source, new Date(now), gapMs),
    );
    return {
      sendAt: slot ? Date.parse(slot.send_at) : now,
      pausedUntil: slot?.paused_until ? Date.parse(slot.paused_until) : 0,
    };
  }

  /** Pauses a source's requests. It never shortens an earlier pause. */
  async pause(source: string, until: number): Promise<void> {
    await this.database.withRepository(RateLimitEntity, (limits) =>
      limits
        .createQueryBuilder()
        .update()
        .set({ paused_until: () => 'greatest(paused_until, :until)' })
        .where({ source })
        .setParameter('until', instantAt(until))
        .execute(),
    );
  }

  /**
   * A source's reservations all need one row. They wait for each other here, so that they take one
   * connection and not many while someone holds that row.
   */
  private inTurn<Result>(source: string, reserve: () => Promise<Result>): Promise<Result> {
    const reservation = Promise.resolve(this.reservations.get(source)).then(reserve, reserve);
    this.reservations.set(source, reservation);
    return reservation;
  }
}
