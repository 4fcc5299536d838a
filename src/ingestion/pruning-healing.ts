import { Injectable } from '@nestjs/common';
import { Database } from '../platform/database/database.js';
import { TimeHealer } from '../platform/scheduling/time-healer.js';
import { instantAt } from '../platform/values/instant.js';

const REWIND = `
  WITH rewound AS (
    UPDATE tangguh.pruned_until SET received_at = DEFAULT, id = DEFAULT WHERE received_at > $1 RETURNING 1)
  SELECT FROM rewound`;

/** Starts pruning anew if its position lies in the future, where it would pass over new events for good. */
@Injectable()
export class PruningHealing {
  constructor(database: Database, healer: TimeHealer) {
    healer.add('retention', async (now) => ({
      healed: (await database.query(REWIND, [instantAt(now)])).length,
    }));
  }
}
