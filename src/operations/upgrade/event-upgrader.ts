import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Fact } from '../../domain/kinds/fact.js';
import { keyText, type ResourceKey, resourceKey } from '../../domain/kinds/resource.js';
import { isOutdated } from '../../domain/projection/outdated.js';
import { ErasedResources } from '../../ingestion/erasure/erased-resources.js';
import type { StoredEvent, WorkItem } from '../../ingestion/event-rows.js';
import { type Amendment, OutcomeRepository } from '../../ingestion/outcome.repository.js';
import { Sources } from '../../ingestion/sources/sources.js';
import { stripFacts } from '../../ingestion/erasure/strip-facts.js';
import { WorkQueue } from '../../ingestion/work-queue.js';
import type { Sql } from '../../platform/database/sql.js';
import type { Reading } from '../../providers/reading.js';
import { projectedResourceOf } from '../repair/stored-event.js';
import { keepOrderOfResource } from './keep-order.js';
import { rereadEvent } from './reread-event.js';
import { rowsOf } from './sql/find-outdated.js';

/** One outdated event, read again. */
interface Reread {
  event: StoredEvent;
  /** What differs from the stored reading. */
  update: Partial<Reading>;
  /** The resources that its old and its new facts count for. */
  from: ResourceKey | null;
  to: ResourceKey | null;
  /** Its resource has a row that is outdated, and so will be resolved again anyway. */
  toOutdatedRow?: boolean;
}

/** Stores what today's code reads from outdated events. Each method joins the caller's transaction. */
@Injectable()
export class EventUpgrader {
  constructor(
    private readonly outcomes: OutcomeRepository,
    private readonly workQueue: WorkQueue,
    private readonly erased: ErasedResources,
    private readonly sources: Sources,
  ) {}

  /** Amends the events for which no resource must be resolved at once, and counts them. */
  async amendInPlace(sql: Sql, seqs: string[]): Promise<number> {
    const inPlace = (await this.reread(sql, seqs)).filter(({ from, to, toOutdatedRow }) =>
      from && to ? keyText(from) === keyText(to) && toOutdatedRow : from === to,
    );
    await this.store(sql, inPlace);
    return inPlace.length;
  }

  /** Amends all, and gives the resources that must be resolved in this transaction. */
  async amendAll(sql: Sql, seqs: string[]): Promise<ResourceKey[]> {
    const all = await this.reread(sql, seqs);
    await this.store(sql, all);
    return all.flatMap(({ from, to }) => [from ?? [], to ?? []].flat());
  }

  /** Gives claimed events with their new readings, which it also puts into the work queue. */
  async amendWork(sql: Sql, claimed: WorkItem[]): Promise<WorkItem[]> {
    const seqs = claimed.filter(isOutdated).map(({ seq }) => seq);
    const all = await this.reread(sql, seqs, { waiting: true });
    const updates = new Map(all.map(({ event, update }) => [event.seq, update]));
    const events = claimed.map((work) => ({ ...work, ...updates.get(work.seq) }));
    // These rows are in the queue already, so each keeps its own `notify`.
    await this.workQueue.requeue(
      sql,
      events.filter(({ seq }) => updates.has(seq)),
      true,
    );
    return events;
  }

  /** An ignored event that now needs a lookup goes through the projector again, which queues that. */
  private async store(sql: Sql, all: readonly Reread[]): Promise<void> {
    const amendments: Amendment[] = [];
    const toLookUp: (Reading & { seq: string })[] = [];
    for (const one of all) {
      const { event, update } = one;
      if (update.status !== 'pending') amendments.push(amendmentOf(one));
      else if (await this.isAboutErased(sql, one))
        amendments.push({ seq: event.seq, mode: update.mode });
      else toLookUp.push({ ...(update as Reading), seq: event.seq });
    }
    await this.outcomes.amend(sql, amendments, null);
    await this.workQueue.requeue(sql, toLookUp, false);
  }

  /** A lookup would bring back what an erasure removed. */
  private async isAboutErased(sql: Sql, { event, update }: Reread): Promise<boolean> {
    const { kind, resource_id, order_id } = update;
    const keys: ResourceKey[] = [];
    if (kind && resource_id) keys.push(resourceKey(kind, event.source, resource_id));
    if (order_id) keys.push(resourceKey('order', '', order_id));
    return (await this.erased.leaveOut(keys, (key) => key, sql)).length < keys.length;
  }

  private async reread(sql: Sql, seqs: string[], { waiting = false } = {}): Promise<Reread[]> {
    if (seqs.length === 0) return [];
    const locked = await this.outcomes.lock(sql, seqs, { withBodies: true });
    const all = locked.filter(isOutdated).map((event): Reread => {
      const update = rereadEvent(event, this.sources, { waiting });
      const from = projectedResourceOf(event);
      const { kind, resource_id } = { ...event, ...update };
      const counts = from !== null || update.status === null;
      const to =
        counts && kind && resource_id !== null
          ? resourceKey(kind, event.source, resource_id)
          : null;
      return { event, update, from, to };
    });

    const keys = JSON.stringify(all.flatMap(({ to }) => to ?? []));
    const rows = new Map((await sql.call(rowsOf, keys)).map((row) => [keyText(row), row]));
    for (const one of all) {
      const row = one.to ? rows.get(keyText(one.to)) : undefined;
      const source = this.sources.get(one.event.source);
      one.toOutdatedRow = isOutdated(row);
      if (row?.order_id && source && one.event.order_id === null) {
        one.update = keepOrderOfResource(one.update, row.order_id, source);
      }
    }
    await this.stripErased(sql, all);
    return all;
  }

  /** An event that was ignored escaped the erasure of the resource that it now tells of. */
  private async stripErased(sql: Sql, all: readonly Reread[]): Promise<void> {
    const joining = all.filter(({ from, to }) => to && (!from || keyText(from) !== keyText(to)));
    const free = new Set(await this.erased.leaveOut(joining, ({ to }) => to ?? undefined, sql));
    for (const { update } of joining.filter((one) => !free.has(one))) {
      update.facts &&= JSON.stringify(
        stripFacts(JSON.parse(update.facts) as Fact[], randomBytes(32)),
      );
    }
  }
}

function amendmentOf({ event: { seq }, update: { status, ...update } }: Reread): Amendment {
  if (status !== null) return { seq, ...update };
  return { seq, ...update, status: 'applied', details: 'read by an upgrade' };
}
