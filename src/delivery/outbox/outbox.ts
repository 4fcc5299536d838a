import { Injectable } from '@nestjs/common';
import { type ProjectedBatch, ResourceWriter } from '../../domain/projection/resource-writer.js';
import { DefaultMode } from '../../ingestion/sources/default-mode.js';
import { Sources } from '../../ingestion/sources/sources.js';
import { Database } from '../../platform/database/database.js';
import type { Sql } from '../../platform/database/sql.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { chunksBySize } from '../../platform/values/chunks.js';
import { textOf, writeJson } from '../../platform/values/json.js';
import { storable } from '../../platform/values/text.js';
import type { NewMessage, Published } from '../api/message.dto.js';
import { Dispatcher } from '../dispatch/dispatcher.js';
import { withTraceparent } from '../dispatch/envelope.js';
import { PassedOverLog } from '../endpoints/passed-over-log.js';
import { publishMessage } from '../sql/publish-message.js';
import { wantedTypes } from '../sql/wanted-types.js';
import { readCauseTraces } from './cause-traces.js';
import { changeMessage } from './change-messages.js';
import { noticesOf } from './notices.js';
import { rawMessages } from './raw-messages.js';

/** These keep each statement well within its timeout. */
const MAX_DELIVERIES_PER_STATEMENT = 5000;
const MAX_BYTES_PER_STATEMENT = 2 * 2 ** 20;

/**
 * Writes messages and their deliveries. The messages of a change are written in the transaction
 * that makes the change. An application's own message is committed on its own.
 */
@Injectable()
export class Outbox {
  constructor(
    private readonly database: Database,
    private readonly dispatcher: Dispatcher,
    private readonly sources: Sources,
    private readonly defaultMode: DefaultMode,
    private readonly passedOver: PassedOverLog,
    private readonly clock: Clock,
    writer: ResourceWriter,
  ) {
    writer.listen((sql, projected) => this.write(sql, projected));
  }

  async publish(
    { event_type, resource, event_id }: NewMessage,
    traceparent?: string,
  ): Promise<Published> {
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
      traceparent ? withTraceparent(null, traceparent) : null,
    );
    const written = row?.written;
    if (written) this.dispatcher.queued(written, now);
    return { event_id: row?.event_id ?? '', duplicate: !written, deliveries: written?.length ?? 0 };
  }

  /**
   * Returns what to run after the commit. With no subscriber, this costs one statement and builds
   * no message.
   */
  private async write(sql: Sql, projected: ProjectedBatch): Promise<(() => void) | void> {
    const notices = noticesOf(projected);
    const fresh = projected.events.filter((work) => work.fresh && work.notify);
    if (notices.length + fresh.length === 0) return;

    const [subscribed] = await sql.call(wantedTypes, [...new Set(notices.map(({ type }) => type))]);
    if (!subscribed?.endpoints) return;
    const wanted = notices.filter(({ type }) => subscribed.wanted.includes(type));
    const raw = subscribed.raw ? await rawMessages(sql, fresh, this.sources) : [];
    const traceOf = await readCauseTraces(
      sql,
      wanted.flatMap(({ cause }) => cause ?? []),
    );
    // Each message is built only when its statement's turn has come, as it can be megabytes long.
    const messages = Iterator.concat(
      wanted.values().map((notice) => changeMessage(notice, traceOf(notice.cause))),
      raw,
    );
    const limits = {
      items: Math.ceil(MAX_DELIVERIES_PER_STATEMENT / subscribed.endpoints),
      bytes: MAX_BYTES_PER_STATEMENT,
    };

    const now = this.clock.now();
    const written: number[][] = [];
    for (const chunk of chunksBySize(messages, ({ resource }) => resource.length, limits)) {
      // Live messages go to an endpoint with no mode whatever the default is, so they need not ask for it.
      const hasTest = chunk.some(({ mode }) => mode === 'test');
      const defaultMode = hasTest ? await this.defaultMode.resolve(undefined, sql) : 'live';
      if (hasTest) this.passedOver.sawTestMessage();
      const [row] = await sql.query<{ endpoints: number[] }>(
        'SELECT tangguh.fan_out_by_mode($1, $2, $3) AS endpoints',
        [JSON.stringify(chunk), new Date(now), defaultMode],
      );
      written.push(row?.endpoints ?? []);
    }
    if (written.length === 0) return;
    return () => this.dispatcher.queued(written.flat(), now);
  }
}
