import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { EventSummary } from '../../client/src/index.js';
import { EVENT_STATUSES } from '../../src/ingestion/event-status.js';
import { useList } from '../api/queries.js';
import { type Controls, Filters, NoneYet, useFilter } from '../parts/filters.js';
import { Page } from '../parts/layout.js';
import { Listed } from '../parts/table.js';
import { useSourceControl } from '../sources/source-control.js';
import { EventsTable } from './events-table.js';
import { ReplayAll } from './replay.js';

export function EventsPage(): ReactNode {
  const controls: Controls = {
    status: EVENT_STATUSES,
    source: useSourceControl(),
    type: 'text',
    resource_id: 'text',
    idempotency_key: 'text',
    received_after: 'time',
    received_before: 'time',
  };
  const filter = useFilter(controls);
  const list = useList<EventSummary>('/events', filter);
  const empty = (
    <NoneYet filter={filter} what="events">
      Point a sender at one of your <Link href="/sources">sources</Link>, or run{' '}
      <code>npx tangguh demo</code>. A request that was refused is under{' '}
      <Link href="/rejections">rejections</Link>.
    </NoneYet>
  );
  return (
    <Page
      title="Events"
      about="Everything that senders sent, and what became of it."
      actions={Boolean(list.data?.length) && <ReplayAll filter={filter} />}
    >
      <Filters controls={controls} />
      <div className="card">
        <Listed list={list} empty={empty}>
          {(events) => <EventsTable events={events} />}
        </Listed>
      </div>
    </Page>
  );
}
