import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Rejection } from '../../client/src/index.js';
import { pathOf, withQuery } from '../api/paths.js';
import { useList, useSources } from '../api/queries.js';
import { spaced } from '../format/words.js';
import { Badge } from '../parts/badge.js';
import { Page } from '../parts/layout.js';
import { Empty } from '../parts/states.js';
import { Listed, Table } from '../parts/table.js';
import { Age, Id } from '../parts/values.js';

export function SourcesPage(): ReactNode {
  const empty = (
    <Empty title="No sources yet">
      Set <code>SOURCES__STRIPE__TYPE=stripe</code> and <code>SOURCES__STRIPE__SECRET</code>, or the
      like for your sender, and start Tangguh again.
    </Empty>
  );
  return (
    <Page title="Sources" about="Each is one sender, set up by its SOURCES__ variables.">
      <div className="card">
        <Listed list={useSources()} empty={empty}>
          {(sources) => (
            <Table
              rows={sources}
              columns={[
                {
                  name: 'Source',
                  cell: ({ name, mode }) => (
                    <>
                      <Link href={pathOf('sources', name)}>{name}</Link>{' '}
                      {mode === 'test' && <Badge word="test mode" />}
                    </>
                  ),
                },
                { name: 'Type', cell: ({ type }) => type },
                { name: 'Path', cell: ({ path }) => <Id>{path}</Id> },
                { name: 'Lookups', cell: ({ lookups }) => (lookups ? 'On' : 'Off') },
                {
                  name: 'Last event',
                  cell: ({ last_event_at: at }) => (at ? <Age at={at} /> : 'None yet'),
                },
                { name: 'Last rejection', cell: ({ name }) => <LastRejection source={name} /> },
              ]}
            />
          )}
        </Listed>
      </div>
    </Page>
  );
}

function LastRejection({ source }: { source: string }): ReactNode {
  const { data } = useList<Rejection>('/rejections', { source, limit: 1 });
  const last = data?.[0];
  if (!last) return data && <span className="muted">None</span>;
  return (
    <Link href={withQuery('/rejections', { source })}>
      <Age at={last.received_at} />, {spaced(last.reason)}
    </Link>
  );
}
