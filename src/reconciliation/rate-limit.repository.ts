import { Injectable } from '@nestjs/common';
import { Database } from '../platform/database/database.js';
import { instantAt } from '../platform/values/instant.js';
import { RateLimitEntity } from './entities.js';
import { reserveRequestSlot } from './sql/reserve-request-slot.js';

// A pause starts just after the last reserved request, so the distance between the two is its length.
const HEAL = `
  WITH healed AS (
    UPDATE tangguh.api_turns SET next_at = least(next_at, $2),
      paused_until = CASE
        WHEN next_at > $3 AND paused_until > next_at
          THEN least($2::timestamptz + (paused_until - next_at), $4)
        WHEN paused_until <= $4 THEN paused_until END
    WHERE source = $1 AND (next_at > $3 OR paused_until > $4) RETURNING 1)
  SELECT FROM healed`;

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

  /** Brings a slot or a pause that is later than it can rightly be back to now. Returns 1 if it did. */
  async heal(
    source: string,
    now: number,
    latest: { slot: number; pause: number },
  ): Promise<number> {
    const times = [now, latest.slot, latest.pause].map(instantAt);
    return (await this.database.query(HEAL, [source, ...times])).length;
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
