import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { MessageRemover, type MessageSubjects } from '../../delivery/message-remover.js';
import { ResourceWriter } from '../../domain/projection/resource-writer.js';
import { UpgradeStatus } from '../../domain/queries/upgrade-status.js';
import { BodyRemover } from '../../ingestion/body-remover.js';
import { ErasedResources } from '../../ingestion/erased-resources.js';
import { Sources } from '../../ingestion/sources/sources.js';
import { Database } from '../../platform/database/database.js';
import { chunksOf } from '../../platform/values/chunks.js';
import { UpgradeService } from '../upgrade/upgrade.service.js';
import type { ErasureTarget } from './erasure-target.js';
import type { ErasureReport } from './erasure.dto.js';
import { ScopeFinder } from './scope-finder.js';

const BATCH_SIZE = 200;

/**
 * Permanently removes a customer's or an order's bodies and metadata. If it is interrupted, it can
 * be run again.
 */
@Injectable()
export class ErasureService {
  constructor(
    private readonly database: Database,
    private readonly writer: ResourceWriter,
    private readonly bodies: BodyRemover,
    private readonly messages: MessageRemover,
    private readonly erasedResources: ErasedResources,
    private readonly sources: Sources,
    private readonly upgradeStatus: UpgradeStatus,
    private readonly upgrade: UpgradeService,
  ) {}

  async erase(target: ErasureTarget, dryRun: boolean): Promise<ErasureReport> {
    const finder = new ScopeFinder(this.database, this.sources, target);
    // The upgrade needs these bodies, and what it reads from them can belong to further resources.
    if (!dryRun && !(await this.upgradeStatus.isComplete())) {
      await this.upgrade.upgradeEvents((await finder.find()).events);
    }
    const { resources, affected, events } = await finder.find();
    const messages: MessageSubjects = {
      resources: affected,
      events,
      customer_id: target.field === 'customer_id' ? target.id : undefined,
      order_ids: resources.flatMap(({ kind, id }) => (kind === 'order' ? id : [])),
    };
    const report = { dry_run: dryRun, resources: resources.length, events: events.length };
    // Erase messages first. A message that forwards an event is found through that event's body,
    // which is about to be erased.
    const erased = await this.messages.erase(messages, dryRun);
    if (dryRun) return { ...report, messages: erased };

    for (const keys of chunksOf(resources, BATCH_SIZE)) await this.erasedResources.add(keys);
    const tagKey = randomBytes(32);
    for (const seqs of chunksOf(events, BATCH_SIZE)) await this.bodies.erase(seqs, tagKey);
    for (const keys of chunksOf(affected, BATCH_SIZE)) {
      await this.writer.transaction((_, batch) => batch.recompute(keys, false));
    }
    // Events that arrived meanwhile may have written new messages with the old metadata.
    return { ...report, messages: erased + (await this.messages.erase(messages, false)) };
  }
}
