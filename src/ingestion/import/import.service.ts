import { Injectable } from '@nestjs/common';
import { Clock } from '../../platform/scheduling/clock.js';
import { TimeSlice } from '../../platform/scheduling/time-slice.js';
import { messageOf, Refusal } from '../../platform/values/refusal.js';
import { excerpt } from '../../platform/values/text.js';
import type { Payload } from '../../providers/payload.js';
import type { Source } from '../../providers/source.js';
import { acknowledge, type Acknowledgement } from '../api/event.dto.js';
import { type Arrival, type ArrivalContext, arrivalOf } from '../arrival.js';
import { GuardedLog } from '../erasure/guarded-log.js';
import { EventLog } from '../event-log.js';
import { EventRepository } from '../event.repository.js';
import { WorkQueue } from '../work-queue.js';
import type { BadLine, ImportReport } from './import.dto.js';
import { linesOf, payloadOf } from './lines.js';

type Occasion = Omit<ArrivalContext, 'receivedAt'>;

/** Adds events through the API, where the admin token takes the place of a signature. */
@Injectable()
export class ImportService {
  constructor(
    private readonly workQueue: WorkQueue,
    private readonly guardedLog: GuardedLog,
    private readonly eventLog: EventLog,
    private readonly events: EventRepository,
    private readonly clock: Clock,
  ) {}

  async addOne(
    source: Source,
    payload: Payload,
    occasion: Occasion,
  ): Promise<{ status: number; answer: Acknowledgement }> {
    const arrival = this.read(source, payload, occasion);
    const stored = await this.eventLog.append(arrival);
    return { status: stored ? arrival.statusCode : 200, answer: acknowledge(arrival, stored) };
  }

  /** Answers once the events are projected, so that an import goes no faster than the projector. */
  async addLines(source: Source, text: Buffer, requestId: string): Promise<ImportReport> {
    const lines = linesOf(text);
    const before = await this.events.lastSeq();
    const read: Arrival[] = [];
    const bad_lines: BadLine[] = [];
    const slice = new TimeSlice();
    for (const [index, line] of lines.entries()) {
      if (slice.isOver) await slice.next();
      if (line.length === 0) continue;
      try {
        read.push(this.read(source, payloadOf(line), { requestId, notify: false }));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        bad_lines.push({ line: index + 1, reason: error.reason, details: error.message });
      }
    }

    const results = await this.guardedLog.append(read, { history: true });
    const added = read.filter((_, index) => results[index] === 'stored');
    if (added.length > 0)
      await this.workQueue.untilProjected({ first: before, last: await this.events.lastSeq() });
    return {
      lines: lines.length,
      added: added.length,
      ignored: added.filter(({ answer }) => answer === 'ignored').length,
      quarantined: added.filter(({ answer }) => answer === 'quarantined').length,
      duplicates: results.filter((result) => result === 'duplicate').length,
      erased: results.filter((result) => result === 'left_out').length,
      bad_lines,
    };
  }

  private read(source: Source, payload: Payload, occasion: Occasion): Arrival {
    try {
      return arrivalOf(source, payload, { receivedAt: this.clock.now(), ...occasion });
    } catch (error) {
      // A custom provider may throw anything. `missing_header` would be a 401, as if the token were wrong.
      if (error instanceof Refusal && error.reason !== 'missing_header') throw error;
      throw new Refusal('schema_error', excerpt(messageOf(error)));
    }
  }
}
