import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, Redirect, useSearchParams } from 'wouter';
import { pathOf, withQuery } from '../api/paths.js';
import { EventsTable } from '../events/events-table.js';
import { label } from '../format/words.js';
import { Card, Page } from '../parts/layout.js';
import { Empty, Loaded } from '../parts/states.js';
import { ResourcesTable } from '../resources/resources-table.js';
import { useAdmin } from '../session/session.js';
import { find, type Found, MAX_SEARCH_RESULTS } from './find.js';

export function SearchPage(): ReactNode {
  const id = useSearchParams()[0].get('q')?.trim() ?? '';
  const admin = useAdmin();
  const query = useQuery({
    queryKey: ['search', id],
    queryFn: () => find(id, admin),
    enabled: id !== '',
    refetchInterval: false,
    gcTime: 0,
  });
  if (!id) return <Page title="Search" about="Put an id in the box above." />;
  return (
    <Page title={`Results for ${id}`}>
      <Loaded query={query}>
        {(found) =>
          found.only ? <Redirect to={found.only} replace /> : <Results id={id} {...found} />
        }
      </Loaded>
    </Page>
  );
}

function Results({ id, resources, events }: Found & { id: string }): ReactNode {
  const cards = resources.flatMap(({ kind, withId, ofCustomer }) => [
    withId.length > 0 && (
      <Card key={kind} title={`${label(kind)}s with this id`}>
        <ResourcesTable kind={kind} resources={withId} />
      </Card>
    ),
    ofCustomer.length > 0 && (
      <Card
        key={`${kind}s`}
        title={`${label(kind)}s of this customer`}
        actions={
          ofCustomer.length === MAX_SEARCH_RESULTS && (
            <Link href={withQuery(`/${kind}s`, { customer_id: id })}>See all</Link>
          )
        }
      >
        <ResourcesTable kind={kind} resources={ofCustomer} />
      </Card>
    ),
  ]);
  if (events.length > 0) {
    cards.push(
      <Card key="events" title="Events">
        <EventsTable events={events} />
      </Card>,
    );
  }
  if (cards.some(Boolean)) return cards;
  return (
    <div className="card">
      <Empty title="Nothing has this id">
        Ids match whole, and in their own letter case. If it is an order whose events never came,{' '}
        <Link href={pathOf('orders', id)}>open it all the same</Link>.
      </Empty>
    </div>
  );
}
