import type { ReactNode } from 'react';
import type { Rejection } from '../../client/src/index.js';
import { useList } from '../api/queries.js';
import { type Controls, Filters, NoneYet, useFilter } from '../parts/filters.js';
import { Page } from '../parts/layout.js';
import { Listed } from '../parts/table.js';
import { REJECTION_ADVICE, RejectionsTable } from './rejections-table.js';
import { useSourceControl } from './source-control.js';

export function RejectionsPage(): ReactNode {
  const controls: Controls = { source: useSourceControl(), reason: Object.keys(REJECTION_ADVICE) };
  const filter = useFilter(controls);
  const list = useList<Rejection>('/rejections', filter);
  const empty = (
    <NoneYet filter={filter} what="rejections">
      If an event is missing and is not here either, it never arrived: check the URL that the sender
      has.
    </NoneYet>
  );
  return (
    <Page
      title="Rejections"
      about="Recent requests that were refused. Their bodies are not kept, so the sender must send them again."
    >
      <Filters controls={controls} />
      <div className="card">
        <Listed list={list} empty={empty}>
          {(rejections) => <RejectionsTable rejections={rejections} />}
        </Listed>
      </div>
    </Page>
  );
}
