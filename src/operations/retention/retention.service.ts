import { Injectable } from '@nestjs/common';
import { MessageRemover } from '../../delivery/message-remover.js';
import { BodyRemover } from '../../ingestion/body-remover.js';
import { Settings } from '../../platform/config/settings.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { Scheduler } from '../../platform/scheduling/scheduler.js';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
/** Between steps, so that a first round over years of events leaves the database room. */
const PAUSE = 20;

/** Prunes what is older than `RETENTION_DAYS`, in a round of small steps every hour. */
@Injectable()
export class RetentionService {
  constructor(
    private readonly bodies: BodyRemover,
    private readonly messages: MessageRemover,
    { retentionDays }: Settings,
    clock: Clock,
    scheduler: Scheduler,
  ) {
    if (retentionDays === undefined) return;
    let unfinished: AsyncGenerator<void> | undefined;
    scheduler.every(HOUR, 'retention', async () => {
      const round =
        unfinished ?? this.round(new Date(clock.now() - retentionDays * DAY).toISOString());
      unfinished = undefined;
      if ((await round.next()).done) return HOUR;
      unfinished = round;
      return PAUSE;
    });
  }

  private async *round(before: string): AsyncGenerator<void> {
    const finished = yield* this.bodies.prune(before);
    if (finished) yield* this.messages.prune(before);
  }
}
