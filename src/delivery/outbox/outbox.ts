import { Injectable } from '@nestjs/common';
import { type ProjectedBatch, ResourceWriter } from '../../domain/projection/resource-writer.js';
import { Sources } from '../../ingestion/sources/sources.js';
import { Database } from '../../platform/database/database.js';
import type { Sql } from '../../platform/database/sql.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { chunksOf } from '../../platform/values/chunks.js';
import { textOf, writeJson } from '../../platform/values/json.js';
import { storable } from '../../platform/values/text.js';
import type { NewMessage, Published } from '../api/message.dto.js';
import { Dispatcher } from '../dispatch/dispatcher.js';
import { publishMessage } from '../sql/publish-message.js';
import { wantedTypes } from '../sql/wanted-types.js';
import { changeMessage, reportsOf } from './change-messages.js';
import { rawMessages } from './raw-messages.js';

/** In one statement, which must not be silent for long. */
const MAX_DELIVERIES = 10_000;

/** Writes messages: those of a change in the transaction that makes it, and an application's own. */
@Injectable()
export class Outbox {
  constructor(
    private readonly database: Database,
    private readonly dispatcher: Dispatcher,
    private readonly sources: Sources,
    private readonly clock: Clock,
    projections: ResourceWriter,
  ) {
    projections.listen((sql, projected) => this.write(sql, projected));
  }

  async publish({ event_type, resource, event_id }: NewMessage): Promise<Published> {
    const ids = Object.entries(resource).flatMap(([name, value]) => {
      const id = /^(\w+_)?id$/.test(name) ? textOf(value) : undefined;
      return id === undefined ? [] : [[name, storable(id)]];
    });
    const now = this.clock.now();
    const [row] = await this.database.call(
      publishMessage,
      new Date(now),
      event_type,
      writeJson(resource),
      JSON.stringify(Object.fromEntries(ids)),
      event_id ?? null,
    );
    const written = row?.written;
    if (written) this.dispatcher.queued(written, now);
    return { event_id: row?.event_id ?? '', duplicate: !written, deliveries: written?.length ?? 0 };
  }

  /** With no subscriber this is one statement, and no message is built. */
  private async write(sql: Sql, projected: ProjectedBatch): Promise<(() => void) | void> {
    const reports = reportsOf(projected);
    const fresh = projected.events.filter((work) => work.fresh && work.notify);
    if (reports.length + fresh.length === 0) return;

    const [audience] = await sql.call(wantedTypes, [...new Set(reports.map(({ type }) => type))]);
    if (!audience?.endpoints) return;
    const drafts = reports.filter(({ type }) => audience.wanted.includes(type)).map(changeMessage);
    if (audience.raw) drafts.push(...(await rawMessages(sql, fresh, this.sources)));
    if (drafts.length === 0) return;

    const now = this.clock.now();
    const written: number[][] = [];
    for (const chunk of chunksOf(drafts, Math.ceil(MAX_DELIVERIES / audience.endpoints))) {
      const [row] = await sql.query<{ endpoints: number[] }>(
        'SELECT tangguh.fan_out($1, $2) AS endpoints',
        [JSON.stringify(chunk), new Date(now)],
      );
      written.push(row?.endpoints ?? []);
    }
    return () => this.dispatcher.queued(written.flat(), now);
  }
}
