import { Injectable } from '@nestjs/common';
import { Database } from '../platform/database/database.js';
import { instantAt } from '../platform/values/instant.js';
import { RateLimitEntity } from './entities.js';
import { reserveRequestSlot } from './sql/reserve-request-slot.js';

/** Spaces out the requests that all replicas send for a source. Times are in Unix milliseconds. */
@Injectable()
export class RateLimitRepository {
  constructor(private readonly database: Database) {}

  /** Reserves the time of one request, at least `gapMs` after that of the request before. */
  async reserveSlot(
    source: string,
    now: number,
    gapMs: number,
  ): Promise<{ sendAt: number; pausedUntil: number }> {
    const [slot] = await this.database.call(reserveRequestSlot, source, new Date(now), gapMs);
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
}
