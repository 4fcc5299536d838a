import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Delivery } from '../../client/src/index.js';
import { DELIVERY_STATUSES } from '../../src/delivery/delivery-status.js';
import { useEndpoints, useList } from '../api/queries.js';
import { type Controls, Filters, NoneYet, useFilter } from '../parts/filters.js';
import { Page } from '../parts/layout.js';
import { Listed } from '../parts/table.js';
import { DeliveriesTable } from './deliveries-table.js';
import { RetryAll } from './retry.js';

export function DeliveriesPage(): ReactNode {
  const controls: Controls = {
    status: DELIVERY_STATUSES,
    endpoint_id: new Map(useEndpoints().data?.map(({ id, url }) => [id, url])),
    resource_id: 'text',
    event_id: 'text',
    created_after: 'time',
  };
  const filter = useFilter(controls);
  const list = useList<Delivery>('/deliveries', filter);
  const empty = (
    <NoneYet filter={filter} what="deliveries">
      Once you have an <Link href="/endpoints">endpoint</Link>, each change to a resource is sent to
      it.
    </NoneYet>
  );
  return (
    <Page
      title="Deliveries"
      about="Each is one message on its way to one of your endpoints."
      actions={
        Boolean(list.data?.length) && filter.status !== 'delivered' && <RetryAll filter={filter} />
      }
    >
      <Filters controls={controls} />
      <div className="card">
        <Listed list={list} empty={empty}>
          {(deliveries) => <DeliveriesTable deliveries={deliveries} />}
        </Listed>
      </div>
    </Page>
  );
}
