import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { MessageRemover, type MessageSubjects } from '../../delivery/message-remover.js';
import { ResourceWriter } from '../../domain/projection/resource-writer.js';
import { BodyRemover } from '../../ingestion/body-remover.js';
import { ErasedResources } from '../../ingestion/erased-resources.js';
import { Sources } from '../../ingestion/sources/sources.js';
import { Database } from '../../platform/database/database.js';
import { chunksOf } from '../../platform/values/chunks.js';
import type { ErasureReport } from './erasure.dto.js';
import { ScopeFinder } from './scope.js';
import type { Subject } from './subject.js';

const STEP = 200;

/** Removes a subject's bodies and metadata for good. One that is cut short can be run again. */
@Injectable()
export class ErasureService {
  constructor(
    private readonly database: Database,
    private readonly writer: ResourceWriter,
    private readonly bodies: BodyRemover,
    private readonly messages: MessageRemover,
    private readonly erasedResources: ErasedResources,
    private readonly sources: Sources,
  ) {}

  async erase(subject: Subject, dryRun: boolean): Promise<ErasureReport> {
    const finder = new ScopeFinder(this.database, this.sources, subject);
    const { resources, touched, events } = await finder.find();
    const messages: MessageSubjects = {
      resources: touched,
      events,
      customer_id: subject.field === 'customer_id' ? subject.id : undefined,
      order_ids: resources.flatMap(({ kind, id }) => (kind === 'order' ? id : [])),
    };
    const report = { dry_run: dryRun, resources: resources.length, events: events.length };
    // Messages go first, as an erased body no longer leads to the one that forwards it.
    const erased = await this.messages.erase(messages, dryRun);
    if (dryRun) return { ...report, messages: erased };

    for (const keys of chunksOf(resources, STEP)) await this.erasedResources.add(keys);
    const tagKey = randomBytes(32);
    for (const seqs of chunksOf(events, STEP)) await this.bodies.erase(seqs, tagKey);
    for (const keys of chunksOf(touched, STEP)) {
      await this.writer.transaction((_, batch) => batch.restate(keys, false));
    }
    // Live events may have written more from the metadata that was still there.
    return { ...report, messages: erased + (await this.messages.erase(messages, false)) };
  }
}
