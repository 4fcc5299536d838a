import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { EventSummary, Rejection, SourceReport } from '../../client/src/index.js';
import { withQuery } from '../api/paths.js';
import { useList, useSources } from '../api/queries.js';
import { EventsTable } from '../events/events-table.js';
import { formatDuration } from '../format/time.js';
import { RangeChoice, TrafficChart, useHistory } from '../overview/history.js';
import { Badge } from '../parts/badge.js';
import { Card, Columns, Page } from '../parts/layout.js';
import { Empty, Loaded } from '../parts/states.js';
import { Preview } from '../parts/table.js';
import { Age, CopyButton, Id, Properties } from '../parts/values.js';
import { useSegments } from '../shell/router.js';
import { Lookups } from './lookups.js';
import { RejectionsTable } from './rejections-table.js';

export function SourcePage(): ReactNode {
  const name = useSegments().source;
  const sources = useSources();
  const source = sources.data?.find((candidate) => candidate.name === name);
  const missing = (
    <Empty title="No source has this name now">
      Its <Link href={withQuery('/events', { source: name })}>events</Link>, if it had any, are
      still in the log.
    </Empty>
  );
  return (
    <Page
      title={name}
      section="sources"
      badges={source?.mode === 'test' && <Badge word="test mode" />}
    >
      <Loaded query={sources}>{() => (source ? <Source source={source} /> : missing)}</Loaded>
    </Page>
  );
}

function Source({ source }: { source: SourceReport }): ReactNode {
  const filter = { source: source.name };
  const history = useHistory(source.name);
  const events = useList<EventSummary>('/events', { ...filter, limit: 8 });
  const rejections = useList<Rejection>('/rejections', { ...filter, limit: 5 });
  return (
    <>
      <Columns side={<Settings source={source} />}>
        <Card title="Requests" actions={<RangeChoice />}>
          <Loaded query={history}>{(report) => <TrafficChart report={report} />}</Loaded>
        </Card>
      </Columns>
      {source.lookups && <Lookups source={source} />}
      <Preview title="Latest rejections" list={rejections} all={withQuery('/rejections', filter)}>
        {(rows) => <RejectionsTable rejections={rows} />}
      </Preview>
      <Preview
        title="Latest events"
        list={events}
        all={withQuery('/events', filter)}
        empty={
          <Empty title="No events yet">
            Give the sender <code>{source.path}</code> on this service's public address, or try{' '}
            <code>npx tangguh send {source.name} &lt;event type&gt;</code>.
          </Empty>
        }
      >
        {(rows) => <EventsTable events={rows} />}
      </Preview>
    </>
  );
}

function Settings({ source }: { source: SourceReport }): ReactNode {
  const { path, last_event_at, lookups, confirm } = source;
  return (
    <Card title="Settings">
      <Properties
        of={{
          Type: source.type,
          Path: (
            <>
              <Id>{path}</Id> <CopyButton text={path} what="the path" />
            </>
          ),
          'Last event': last_event_at ? <Age at={last_event_at} /> : 'None yet',
          'Signing keys': source.key_ids.join(', '),
          Tolerance: formatDuration(source.tolerance_seconds),
          'Order prefix': source.order_prefix,
          Currency: source.currency,
          Lookups: confirm ? 'Confirm each event' : lookups ? 'On' : 'Off',
        }}
      />
    </Card>
  );
}
