import { Injectable } from '@nestjs/common';
import { Clock } from '../background/clock.js';
import { arrivalOf } from '../ingestion/arrival.js';
import { EventLog } from '../ingestion/event-log.js';
import { Payload } from '../providers/payload.js';
import type { Source } from '../providers/source.js';
import { type Json, writeJson } from '../values/json.js';

/** Puts what providers answer into the log, so that a rebuild needs no network. */
@Injectable()
export class Answers {
  constructor(
    private readonly log: EventLog,
    private readonly clock: Clock,
  ) {}

  /** Gives how many of the bodies were new to the log. */
  async append(source: Source, bodies: readonly Json[], notify: boolean): Promise<number> {
    const circumstances = { receivedAt: this.clock.now(), notify };
    const arrivals = bodies.map((body) =>
      arrivalOf(source, new Payload(Buffer.from(writeJson(body)), {}, 'lookup'), circumstances),
    );
    const stored = await Promise.all(arrivals.map((arrival) => this.log.append(arrival)));
    return stored.filter(Boolean).length;
  }
}
