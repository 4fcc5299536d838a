import { Injectable } from '@nestjs/common';
import { Clock } from '../../platform/scheduling/clock.js';
import { readTraceparent } from '../../platform/tracing/traceparent.js';
import { Tracing } from '../../platform/tracing/tracing.js';
import { ResourceWriter } from './resource-writer.js';

const TRACEPARENTS = `SELECT seq, headers ->> 'traceparent' AS header FROM tangguh.events WHERE seq = ANY ($1)`;

/** Gives each new event that is part of a trace a span, from its arrival until its projection is committed. */
@Injectable()
export class ProjectionSpans {
  constructor(writer: ResourceWriter, { tracer }: Tracing, clock: Clock) {
    if (!tracer) return;
    writer.listen(async (sql, { events }) => {
      const fresh = events.filter((event) => event.fresh && event.notify);
      if (fresh.length === 0) return undefined;
      const rows = await sql.query<{ seq: string; header: string | null }>(TRACEPARENTS, [
        fresh.map(({ seq }) => seq),
      ]);
      const parents = new Map(rows.map(({ seq, header }) => [seq, readTraceparent(header)]));
      return () => {
        for (const { seq, event_id, kind, received_at } of fresh) {
          const parent = parents.get(seq);
          const age = clock.now() - Date.parse(received_at);
          const attributes = { 'tangguh.event_id': event_id, 'tangguh.kind': kind };
          if (parent)
            tracer.start('projection', { kind: 'internal', parent, age, attributes }).end();
        }
      };
    });
  }
}
