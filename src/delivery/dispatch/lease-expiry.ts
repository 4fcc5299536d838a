import { Injectable } from '@nestjs/common';
import { MAX_TIMEOUT_MS } from '../../platform/config/formats.js';
import { Settings } from '../../platform/config/settings.js';
import { ClockSync } from '../../platform/database/clock-sync.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { CLOCK_SLACK_MS } from '../../platform/scheduling/time-healer.js';
import type { Lease } from '../sql/record-attempts.js';

/** A lease lasts this much longer than `DELIVERY_TIMEOUT`, to cover the claim and the recording. */
const LEASE_MARGIN_MS = 5000;
/** No right lease ends further ahead, whatever `DELIVERY_TIMEOUT` its replica has. */
export const MAX_LEASE_MS = MAX_TIMEOUT_MS + LEASE_MARGIN_MS + CLOCK_SLACK_MS;

/**
 * Decides which leases are lost. The end of a lease cannot be trusted if it is impossibly far ahead,
 * or if the time has just jumped. Its attempt may still be under way then, so the lease is lost only
 * once this replica has watched it for as long as a lease lasts.
 */
@Injectable()
export class LeaseExpiry {
  readonly leaseMs: number;
  /** When each suspect lease was first seen. This and `jumpedAt` are by the monotonic clock. */
  private firstSeen = new Map<string, number>();
  private jumpedAt = -Infinity;

  constructor(
    private readonly clock: Clock,
    private readonly sync: ClockSync,
    settings: Settings,
  ) {
    this.leaseMs = settings.deliveryTimeout + LEASE_MARGIN_MS;
    clock.onJump(() => (this.jumpedAt = clock.monotonic()));
  }

  /** `suspects` are all the leases that have ended, or that end later than `MAX_LEASE_MS` from now. */
  async lostAmong(suspects: readonly Lease[]): Promise<Lease[]> {
    // Another replica may have noticed a jump before this one, and leased by the new time.
    if (suspects.length > 0) await this.sync.measure();
    const now = this.clock.now();
    const moment = this.clock.monotonic();
    const steady = moment - this.jumpedAt > this.leaseMs;

    const seenBefore = this.firstSeen;
    this.firstSeen = new Map();
    return suspects.filter(({ delivery, until }) => {
      const key = `${delivery} ${until}`;
      const since = seenBefore.get(key) ?? moment;
      this.firstSeen.set(key, since);
      return (steady && until < now) || moment - since > this.leaseMs;
    });
  }
}
