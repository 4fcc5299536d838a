import { Injectable } from '@nestjs/common';
import { Output } from '../api/members.js';
import { COUNT, countsPer, NUMBER } from '../api/types.js';
import { countsOf } from '../database/counts.js';
import { Database } from '../database/database.js';
import { DELIVERY_STATUSES } from '../delivery/delivery-status.js';
import { EVENT_STATUSES, type EventStatus } from '../facts/event-status.js';
import { type BacklogReport, Backlogs } from '../observability/backlogs.js';
import { Metrics } from '../observability/metrics.js';
import { compareInstants } from '../values/instant.js';
import { waitingEvents } from './waiting-events.js';

const BACKLOGS = {
  schema: {
    type: 'object',
    additionalProperties: {
      type: 'object',
      required: ['size', 'age_seconds'],
      properties: { size: COUNT.schema, age_seconds: NUMBER.schema },
    },
  } as object,
};

export class Totals {
  @Output(countsPer(EVENT_STATUSES), 'Events per status') events!: Record<EventStatus, number>;
  @Output(countsPer(DELIVERY_STATUSES), 'Deliveries per status') deliveries!: Record<
    string,
    number
  >;
  @Output(BACKLOGS, 'The size of each queue, and how long its oldest item has been due')
  backlogs!: Record<string, BacklogReport>;
}

/** Counts that are kept as rows change, so that reading them costs the same at any size. */
@Injectable()
export class Stats {
  constructor(
    private readonly database: Database,
    private readonly backlogs: Backlogs,
    metrics: Metrics,
  ) {
    backlogs.add('events', async () => {
      const waiting = await database.call(waitingEvents);
      const times = waiting.flatMap(({ since }) => since ?? []).sort(compareInstants);
      return { size: waiting.reduce((total, { n }) => total + n, 0), since: times[0] ?? null };
    });

    const events = metrics.gauge('webhook_events', 'Events in the log', ['status']);
    const deliveries = metrics.gauge('webhook_deliveries', 'Deliveries', ['status']);
    const up = metrics.gauge('webhook_database_up', 'Whether this scrape reached the database');
    metrics.onScrape(async () => {
      up.set(0);
      const counts = await this.counts();
      up.set(1);
      for (const [status, n] of Object.entries(counts.events)) events.set({ status }, n);
      for (const [status, n] of Object.entries(counts.deliveries)) deliveries.set({ status }, n);
    });
  }

  async totals(): Promise<Totals> {
    return { ...(await this.counts()), backlogs: await this.backlogs.read() };
  }

  private counts(): Promise<Omit<Totals, 'backlogs'>> {
    return this.database.snapshot(async (sql) => {
      const events = await countsOf(sql, 'outcomes', EVENT_STATUSES);
      for (const { status, n } of await sql.call(waitingEvents)) events[status] += n;
      return { events, deliveries: await countsOf(sql, 'deliveries', DELIVERY_STATUSES) };
    });
  }
}
