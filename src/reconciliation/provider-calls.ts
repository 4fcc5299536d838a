import { Injectable } from '@nestjs/common';
import { Database } from '../platform/database/database.js';
import { Clock } from '../platform/scheduling/clock.js';
import { readRetryAfter } from '../platform/values/retry-after.js';
import { ApiFailure, type Get } from '../providers/provider-api.js';
import type { AskableSource, Lookup } from './lookup.js';
import { MAX_BYTES, request } from './request.js';
import { takeTurn } from './sql/take-turn.js';

const TIMEOUT = 10_000;
export const LEASE = 2 * TIMEOUT;
/** Ends a list that never does. */
const MAX_REQUESTS = 2000;
const USUAL_PAUSE = 2000;
const LONGEST_PAUSE = 3_600_000;

/** The lookup was not tried to its end, through no fault of its own. */
export class Postponed extends Error {
  constructor(readonly until: number) {
    super('postponed');
  }
}

/** Calls providers within their rate limits, and within bounds on time and size. */
@Injectable()
export class ProviderCalls {
  private readonly underWay = new Set<AbortController>();
  private stopped = false;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** The `Get` for one try at a lookup that has just been claimed. It keeps the lease alive. */
  getFor(source: AskableSource, lookup: Lookup): Get {
    const room = { bytes: MAX_BYTES };
    let leaseEnd = this.clock.now() + LEASE;
    let requests = 0;
    return async (path, headers) => {
      if (++requests > MAX_REQUESTS) throw new ApiFailure(`it takes over ${MAX_REQUESTS} calls`);
      const turn = await this.turnOf(source);
      if (turn + 1.5 * TIMEOUT > leaseEnd) await this.renew(lookup, (leaseEnd = turn + LEASE));
      return this.at(turn, (signal) =>
        request(source, { path, headers, signal, room, now: this.clock.seconds() }),
      );
    };
  }

  /** Pauses all of a source's lookups if a failure asks for that. Gives the milliseconds. */
  async heed(source: AskableSource, { status, retryAfter }: ApiFailure): Promise<number> {
    const now = this.clock.now();
    const asked = readRetryAfter(retryAfter, now) ?? (status === 429 ? USUAL_PAUSE : 0);
    const pause = Math.min(asked, LONGEST_PAUSE);
    if (pause === 0) return 0;
    await this.database.query(
      'UPDATE tangguh.api_turns SET paused_until = greatest(paused_until, $2) WHERE source = $1',
      [source.name, new Date(now + pause)],
    );
    return pause;
  }

  /** Postpones the calls under way, and all later ones. */
  stop(): void {
    this.stopped = true;
    for (const call of this.underWay) call.abort();
  }

  private async turnOf({ name, provider, mode }: AskableSource): Promise<number> {
    const now = this.clock.now();
    const gap = Math.ceil(1000 / provider.api.requestsPerSecond(mode));
    const [booked] = await this.database.call(takeTurn, name, new Date(now), gap);
    const pausedUntil = Date.parse(booked?.paused_until ?? '');
    if (pausedUntil > now) throw new Postponed(pausedUntil);
    return Date.parse(booked?.turn ?? '');
  }

  private async renew({ id, type, claim }: Lookup, leaseEnd: number): Promise<void> {
    await this.database.query(
      'UPDATE tangguh.lookups SET due_at = $4 WHERE (id, type, claim) = ($1, $2, $3)',
      [id, type, claim, new Date(leaseEnd)],
    );
  }

  /** Waits for a turn, and then gives a call its time. */
  private async at<Value>(
    turn: number,
    call: (signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const controller = new AbortController();
    const { signal } = controller;
    let cancelTimer = (): void => undefined;
    this.underWay.add(controller);
    try {
      if (this.stopped) controller.abort();
      signal.throwIfAborted();
      await new Promise<unknown>((resolve) => {
        signal.addEventListener('abort', resolve);
        cancelTimer = this.clock.after(Math.max(turn - this.clock.now(), 0), () => resolve(null));
      });
      signal.throwIfAborted();
      const late = new Error(`no answer within ${TIMEOUT / 1000} s`);
      cancelTimer = this.clock.after(TIMEOUT, () => controller.abort(late));
      return await call(signal);
    } catch (error) {
      throw this.stopped ? new Postponed(this.clock.now()) : error;
    } finally {
      cancelTimer();
      this.underWay.delete(controller);
    }
  }
}
