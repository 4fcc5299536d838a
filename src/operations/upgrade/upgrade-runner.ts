import { Injectable } from '@nestjs/common';
import { type Kind, KINDS } from '../../domain/kinds/kinds.js';
import type { ResourceKey } from '../../domain/kinds/resource.js';
import { UpgradeStatus } from '../../domain/queries/upgrade-status.js';
import type { Sql } from '../../platform/database/sql.js';
import { Log } from '../../platform/logging/log.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { Scheduler } from '../../platform/scheduling/scheduler.js';
import { batchesOf } from './batches.js';
import { EventUpgrader } from './event-upgrader.js';
import { nextOutdatedEvents, nextOutdatedResources, type Scanned } from './sql/next-outdated.js';
import { type Position, UpgradeProgress } from './upgrade-progress.js';
import { UpgradeService } from './upgrade.service.js';

/** The wait after an error, or while another replica takes a step. */
const RETRY_INTERVAL_MS = 1000;
/** The pause between steps, in which live events get the locks and the embedded database's connection. */
const STEP_PAUSE_MS = 10;
const IDLE_INTERVAL_MS = 3_600_000;

/**
 * Each stage walks one table by `seq`. Most events are read again in the first, which touches no resource.
 * The second takes those that are left, because they now tell of another resource. Orders come last, as
 * they are made of the others.
 */
const STAGES: readonly ('events' | 'moved events' | Kind)[] = [
  'events',
  'moved events',
  ...KINDS.filter((kind) => kind !== 'order'),
  'order',
];

interface Page {
  rows: Scanned[];
  done: number;
  /** The resources to resolve again. */
  keys: ResourceKey[];
}

/** Upgrades all outdated data in the background. Each step commits with its position, so any can be the last. */
@Injectable()
export class UpgradeRunner {
  constructor(
    private readonly progress: UpgradeProgress,
    private readonly events: EventUpgrader,
    private readonly upgrade: UpgradeService,
    private readonly clock: Clock,
    status: UpgradeStatus,
    log: Log,
    scheduler: Scheduler,
  ) {
    let started = false;
    scheduler.every(RETRY_INTERVAL_MS, 'upgrade', async () => {
      if (await status.isComplete()) {
        if (started) log.info({}, 'the upgrade is complete');
        started = false;
        return IDLE_INTERVAL_MS;
      }
      if (!started) log.info({ ...(await progress.report()) }, 'upgrading stored data');
      started = true;
      return (await this.step()) ? STEP_PAUSE_MS : RETRY_INTERVAL_MS;
    });
  }

  /** False if another replica is taking a step. */
  async step(): Promise<boolean> {
    let position: Position | undefined;
    await this.upgrade.resolveAgain(async (sql) => {
      position = await this.progress.claim(sql);
      const keys = position ? await this.advance(sql, position) : [];
      return { keys, eventsAreRead: true };
    });
    return position !== undefined;
  }

  private async advance(sql: Sql, position: Position): Promise<ResourceKey[]> {
    const stage = STAGES[position.stage];
    if (!stage) {
      await this.progress.finish(sql, position, this.clock.iso());
      return [];
    }
    const { rows, done, keys } = await this.page(sql, stage, position.after_seq);
    const last = rows.at(-1);
    const next = last ? { after_seq: last.seq } : { stage: position.stage + 1, after_seq: '0' };
    await this.progress.advance(sql, { ...position, ...next }, done);
    return keys;
  }

  private async page(sql: Sql, stage: (typeof STAGES)[number], after: string): Promise<Page> {
    if (stage !== 'events' && stage !== 'moved events') {
      const rows = await sql.call(nextOutdatedResources, stage, after);
      const keys = rows.filter(({ outdated }) => outdated);
      return { rows, done: keys.length, keys };
    }
    const [rows = []] = batchesOf(await sql.call(nextOutdatedEvents, after));
    const seqs = rows.flatMap(({ seq, outdated }) => (outdated ? seq : []));
    if (stage === 'moved events') {
      return { rows, done: seqs.length, keys: await this.events.amendAll(sql, seqs) };
    }
    return { rows, done: await this.events.amendInPlace(sql, seqs), keys: [] };
  }
}
