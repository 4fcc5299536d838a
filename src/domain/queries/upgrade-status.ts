import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';

/** Tells whether all that an earlier release stored has been brought to today's format. */
@Injectable()
export class UpgradeStatus {
  private complete = false;

  constructor(private readonly database: Database) {}

  /** Until it is true, old payments may lack their movements. Only a migration can make it false again. */
  async isComplete(): Promise<boolean> {
    if (this.complete) return true;
    const unfinished = await this.database.query(
      'SELECT FROM tangguh.upgrades WHERE finished_at IS NULL',
    );
    return (this.complete = unfinished.length === 0);
  }
}
