import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { type HealingStep, TimeHealer } from '../../platform/scheduling/time-healer.js';
import { type HealingPosition, healQueue } from '../sql/heal-queue.js';

const START: HealingPosition = { endpoint: 0, due: 0, delivery: 0 };

/** Goes through the deliveries that are not due yet, for those that a wrong clock has put off. */
@Injectable()
export class QueueHealing {
  private position = START;

  constructor(
    private readonly database: Database,
    healer: TimeHealer,
  ) {
    healer.add('deliveries', (now) => this.step(now));
  }

  private async step(now: number): Promise<HealingStep> {
    const { endpoint, due, delivery } = this.position;
    const [step] = await this.database.call(healQueue, endpoint, due, delivery, now);
    this.position = step?.next ?? START;
    return { healed: step?.healed ?? 0, more: this.position !== START };
  }
}
