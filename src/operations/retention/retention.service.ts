import { Injectable } from '@nestjs/common';
import { MessageRemover } from '../../delivery/message-remover.js';
import { BodyRemover } from '../../ingestion/body-remover.js';
import { Settings } from '../../platform/config/settings.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { Scheduler } from '../../platform/scheduling/scheduler.js';

const ROUND_INTERVAL_MS = 3_600_000;
/** The pause between steps, so that pruning years of events does not crowd out other queries. */
const STEP_PAUSE_MS = 20;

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
    scheduler.every(ROUND_INTERVAL_MS, 'retention', async () => {
      const now = Temporal.Instant.fromEpochMilliseconds(clock.now());
      const round =
        unfinished ?? this.round(now.subtract({ hours: 24 * retentionDays }).toString());
      // If this step throws, the next one starts a new round.
      unfinished = undefined;
      if ((await round.next()).done) return ROUND_INTERVAL_MS;
      unfinished = round;
      return STEP_PAUSE_MS;
    });
  }

  private async *round(before: string): AsyncGenerator<void> {
    const finished = yield* this.bodies.prune(before);
    if (finished) yield* this.messages.prune(before);
  }
}
