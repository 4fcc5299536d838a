import type { ReactNode } from 'react';
import { TangguhError } from '../../client/src/index.js';
import { sentence } from '../format/words.js';
import { Callout } from './layout.js';

export interface Query<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch(): unknown;
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

export function Failure({ error, retry }: { error: Error; retry?: () => unknown }): ReactNode {
  const { status = 0, request_id } = error instanceof TangguhError ? error : {};
  const passing = status === 0 || status >= 500;
  return (
    <div role="alert">
      <Callout
        tone="bad"
        title={sentence(error.message)}
        actions={passing && retry && <button onClick={retry}>Try again</button>}
      >
        {status >= 500 && request_id && `The log has more under request_id ${request_id}.`}
        {error instanceof TangguhError &&
          status === 0 &&
          'Check that it runs, and your connection.'}
        {status === 404 && 'Check the address, or search for the id.'}
      </Callout>
    </div>
  );
}

interface LoadedProps<Data> {
  query: Query<Data>;
  children(data: Data): ReactNode;
}

/** If a refresh fails, the data that was loaded earlier stays on the page, below the error. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  const { data, error } = query;
  if (data === undefined && !error) {
    return <div className="loading" role="progressbar" aria-label="Loading" />;
  }
  return (
    <>
      {error && <Failure error={error} retry={() => query.refetch()} />}
      {data !== undefined && children(data)}
    </>
  );
}

/** Combines several queries into one, which has data once all of them do. */
export function allOf<Data extends object>(queries: {
  [Name in keyof Data]: Query<Data[Name]>;
}): Query<Data> {
  const named = Object.entries<Query<unknown>>(queries);
  const complete = named.every(([, { data }]) => data !== undefined);
  return {
    data: complete
      ? (Object.fromEntries(named.map(([name, { data }]) => [name, data])) as Data)
      : undefined,
    error: named.find(([, { error }]) => error)?.[1].error ?? null,
    refetch: () => named.map(([, query]) => query.refetch()),
  };
}
