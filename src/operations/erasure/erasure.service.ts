import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { eraseMessages, type MessageSubjects } from '../../delivery/sql/erase-messages.js';
import type { Fact } from '../../domain/kinds/fact.js';
import { ResourceWriter } from '../../domain/projection/resource-writer.js';
import { markErased } from '../../ingestion/erased-resources.js';
import { eraseEvents } from '../../ingestion/sql/erase-events.js';
import { lockEvents } from '../../ingestion/sql/lock-events.js';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { chunksOf } from '../../platform/values/chunks.js';
import type { ErasureReport } from './erasure.dto.js';
import { ScopeFinder } from './scope.js';
import { stripFacts } from './strip-facts.js';
import type { Subject } from './subject.js';

const STEP = 200;

/** Removes a subject's bodies and metadata for good. One that is cut short can be run again. */
@Injectable()
export class ErasureService {
  constructor(
    private readonly database: Database,
    private readonly projections: ResourceWriter,
    private readonly settings: Settings,
  ) {}

  async erase(subject: Subject, dryRun: boolean): Promise<ErasureReport> {
    const finder = new ScopeFinder(this.database, this.settings.sources, subject);
    const { resources, touched, events } = await finder.find();
    const messages: MessageSubjects = {
      resources: touched,
      events,
      customer_id: subject.field === 'customer_id' ? subject.id : undefined,
      order_ids: resources.flatMap(({ kind, id }) => (kind === 'order' ? id : [])),
    };
    const report = { dry_run: dryRun, resources: resources.length, events: events.length };
    // Messages go first, as an erased body no longer leads to the one that forwards it.
    const erased = await this.eraseMessages(messages, dryRun);
    if (dryRun) return { ...report, messages: erased };

    for (const keys of chunksOf(resources, STEP)) await markErased(this.database, keys);
    const tagKey = randomBytes(32);
    for (const seqs of chunksOf(events, STEP)) await this.eraseEvents(seqs, tagKey);
    for (const keys of chunksOf(touched, STEP)) {
      await this.projections.run((_, projection) => projection.restate(keys, false));
    }
    // Live events may have written more from the metadata that was still there.
    return { ...report, messages: erased + (await this.eraseMessages(messages, false)) };
  }

  private eraseEvents(seqs: string[], tagKey: Buffer): Promise<void> {
    return this.database.transaction(async (sql) => {
      const events = (await sql.call(lockEvents, seqs, false)).filter(({ erased }) => !erased);
      const stripped = events.map(({ seq, facts }) => ({
        seq,
        facts: facts && JSON.stringify(stripFacts(JSON.parse(facts) as Fact[], tagKey)),
      }));
      await sql.call(eraseEvents, JSON.stringify(stripped));
    });
  }

  private async eraseMessages(subjects: MessageSubjects, dryRun: boolean): Promise<number> {
    const json = JSON.stringify(subjects);
    let total = 0;
    for (;;) {
      const [{ erased = 0 } = {}] = await this.database.call(eraseMessages, json, dryRun);
      total += erased;
      if (dryRun || erased === 0) return total;
    }
  }
}
