import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { descriptorOf, type Kind, statusesOf } from '../../src/domain/kinds/kinds.js';
import { withQuery } from '../api/paths.js';
import { useList } from '../api/queries.js';
import { download } from '../api/client.js';
import type { Resource } from './resource.js';
import { label } from '../format/words.js';
import { Action } from '../parts/action.js';
import { type Controls, Filters, NoneYet, useFilter } from '../parts/filters.js';
import { Page } from '../parts/layout.js';
import { Listed } from '../parts/table.js';
import { useSourceControl } from '../sources/source-control.js';
import { ReconcileAll } from './reconcile.js';
import { ResourcesTable } from './resources-table.js';

/** A control for each filter that the kind's descriptor declares. */
function declaredControls(kind: Kind): Controls {
  const { fields, filters } = descriptorOf(kind);
  const controls: Controls = {};
  for (const [name, { field, test }] of Object.entries(filters)) {
    const { type, values } = fields[field] ?? {};
    if (values) controls[name] = test === 'has' ? ['any', ...values] : values;
    else controls[name] = type === 'time' ? 'time' : 'text';
  }
  return controls;
}

export function ResourcesPage({ kind }: { kind: Kind }): ReactNode {
  const sources = useSourceControl();
  const { payment_status = false, attention = false, ...others } = declaredControls(kind);
  const controls: Controls = {
    payment_status,
    status: statusesOf(kind),
    attention,
    source: kind !== 'order' && sources,
    customer_id: 'text',
    ...others,
  };
  const filter = useFilter(controls);
  const path = `/${kind}s`;
  const list = useList<Resource>(path, filter);
  const exportCsv = (): Promise<void> =>
    download(withQuery(path, { ...filter, format: 'csv' }), `${kind}s.csv`);

  const actions = Boolean(list.data?.length) && (
    <>
      <Action name="Export CSV" icon={Download} run={exportCsv} />
      <ReconcileAll kind={kind} filter={filter} />
    </>
  );
  const empty = (
    <NoneYet filter={filter} what={`${kind}s`}>
      One appears as soon as an event tells of it. To see it work, run <code>npx tangguh demo</code>
      .
    </NoneYet>
  );
  return (
    <Page title={label(`${kind}s`)} actions={actions}>
      <Filters controls={controls} />
      <div className="card">
        <Listed list={list} empty={empty}>
          {(resources) => <ResourcesTable kind={kind} resources={resources} />}
        </Listed>
      </div>
    </Page>
  );
}
