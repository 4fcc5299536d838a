import { Injectable } from '@nestjs/common';
import { type Kind, KINDS } from '../../domain/kinds/kinds.js';
import type { ResourceKey } from '../../domain/kinds/resource.js';
import { UpgradeStatus } from '../../domain/projection/upgrade-status.js';
import { Database } from '../../platform/database/database.js';
import { DatabaseBusy, isOutage } from '../../platform/database/errors.js';
import type { Sql } from '../../platform/database/sql.js';
import { Log, type LogFields, stackOf } from '../../platform/logging/log.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { Scheduler } from '../../platform/scheduling/scheduler.js';
import { messageOf } from '../../platform/values/refusal.js';
import { excerpt } from '../../platform/values/text.js';
import { batchesOf } from './batches.js';
import { EventUpgrader } from './event-upgrader.js';
import { nextOutdatedEvents, nextOutdatedResources, type Scanned } from './sql/next-outdated.js';
import { type Position, UpgradeProgress } from './upgrade-progress.js';
import { UpgradeService } from './upgrade.service.js';

/** The wait after an error, or while another replica takes a step. */
const RETRY_INTERVAL_MS = 1000;
/** The pause between steps, in which live events get the locks and the embedded database's connection. */
const STEP_PAUSE_MS = 10;
/** The wait when all is done, and before rows that threw are tried again. */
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

type Stage = (typeof STAGES)[number];

/** The next outdated rows of a stage, which are either events or resources. */
interface Page {
  seqs: string[];
  keys: ResourceKey[];
  next: Position;
}

/** Upgrades all outdated data in the background. Each step commits with its position, so any can be the last. */
@Injectable()
export class UpgradeRunner {
  constructor(
    private readonly database: Database,
    private readonly progress: UpgradeProgress,
    private readonly events: EventUpgrader,
    private readonly upgrade: UpgradeService,
    private readonly clock: Clock,
    private readonly log: Log,
    status: UpgradeStatus,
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
      return this.step();
    });
  }

  /** Gives the wait until the next step. */
  private async step(): Promise<number> {
    let position: Position | undefined;
    try {
      await this.upgrade.resolveAgain(async (sql) => {
        position = await this.progress.claim(sql);
        const keys = position?.failed === 0 ? await this.advance(sql, position) : [];
        return { keys, eventsAreRead: true };
      });
      if (!position) return RETRY_INTERVAL_MS;
      if (position.failed === 0) return STEP_PAUSE_MS;
    } catch (error) {
      if (isPassing(error) || !position) throw error;
    }
    return this.stepAroundFailures(position);
  }

  /** Gives the resources to resolve in this transaction. It relies on the earlier stages being done. */
  private async advance(sql: Sql, position: Position): Promise<ResourceKey[]> {
    const stage = STAGES[position.stage];
    if (!stage) {
      await this.progress.finish(sql, position, this.clock.iso());
      return [];
    }
    const { seqs, keys, next } = await readPage(sql, stage, position);
    const done =
      stage === 'events' ? await this.events.amendInPlace(sql, seqs) : seqs.length + keys.length;
    await this.progress.advance(sql, position, next, done);
    return stage === 'moved events' ? this.events.amendAll(sql, seqs) : keys;
  }

  /**
   * Once a row has thrown, each is upgraded together with what it depends on, as for a live event. So an
   * order whose payment throws keeps its old state. The upgrade then does not end, but starts again later.
   */
  private async stepAroundFailures(position: Position): Promise<number> {
    const moveTo = (next: Position, done: number): Promise<void> =>
      this.database.transaction((sql) => this.progress.advance(sql, position, next, done));
    const stage = STAGES[position.stage];
    if (!stage) {
      await moveTo({ ...position, stage: 0, after_seq: '0', failed: 0 }, 0);
      return IDLE_INTERVAL_MS;
    }

    const { seqs, keys, next } = await this.database.connection((sql) =>
      readPage(sql, stage, position),
    );
    const failed =
      (await this.countFailures(
        seqs,
        (some) => this.upgrade.upgradeEvents(some),
        (seq) => ({ event_seq: seq }),
      )) +
      (await this.countFailures(
        keys,
        (some) => this.upgrade.upgradeResources(some),
        ({ kind, source, id }) => ({ kind, source, resource_id: id }),
      ));
    await moveTo({ ...next, failed: position.failed + failed }, seqs.length + keys.length - failed);
    return STEP_PAUSE_MS;
  }

  /** Upgrades some rows. If that throws, they are halved until each cause fails alone, and is logged. */
  private async countFailures<Row>(
    rows: Row[],
    upgrade: (rows: Row[]) => Promise<void>,
    describe: (row: Row) => LogFields,
  ): Promise<number> {
    const [first] = rows;
    if (first === undefined) return 0;
    try {
      await upgrade(rows);
      return 0;
    } catch (error) {
      if (isPassing(error)) throw error;
      if (rows.length === 1) {
        const cause = { details: excerpt(messageOf(error)), stack: stackOf(error) };
        this.log.error(
          { ...describe(first), ...cause },
          'could not be upgraded, and will be tried again',
        );
        return 1;
      }
    }
    const middle = rows.length >> 1;
    return (
      (await this.countFailures(rows.slice(0, middle), upgrade, describe)) +
      (await this.countFailures(rows.slice(middle), upgrade, describe))
    );
  }
}

/** An outage or a lock ends by itself. A row that met one has not failed, and its step is taken again. */
function isPassing(error: unknown): boolean {
  return isOutage(error) || (error instanceof DatabaseBusy && error.why === 'locked');
}

async function readPage(sql: Sql, stage: Stage, position: Position): Promise<Page> {
  const after = (rows: Scanned[]): Position => {
    const last = rows.at(-1);
    if (last) return { ...position, after_seq: last.seq };
    return { ...position, stage: position.stage + 1, after_seq: '0' };
  };
  if (stage === 'events' || stage === 'moved events') {
    const [rows = []] = batchesOf(await sql.call(nextOutdatedEvents, position.after_seq));
    const seqs = rows.flatMap(({ seq, outdated }) => (outdated ? seq : []));
    return { seqs, keys: [], next: after(rows) };
  }
  const rows = await sql.call(nextOutdatedResources, stage, position.after_seq);
  return { seqs: [], keys: rows.filter(({ outdated }) => outdated), next: after(rows) };
}
