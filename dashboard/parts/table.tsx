import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { List } from '../api/queries.js';
import { Card } from './layout.js';
import { Loaded } from './states.js';

export interface Column<Row> {
  name: string;
  cell(row: Row): ReactNode;
  /** A `number` column is right-aligned. An `action` column has no heading. */
  kind?: 'number' | 'action';
}

interface TableProps<Row> {
  columns: (Column<Row> | false)[];
  rows: readonly Row[];
  /** The row's React key, so that its buttons keep their state when a refresh moves the row. */
  keyOf?(row: NoInfer<Row>): string;
}

export function Table<Row>({ columns, rows, keyOf }: TableProps<Row>): ReactNode {
  const shown = columns.filter((column) => column !== false);
  return (
    <div className="table">
      <table>
        <thead>
          <tr>
            {shown.map(({ name, kind }) => (
              <th key={name} scope="col" className={kind}>
                <span className={kind === 'action' ? 'unseen' : undefined}>{name}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf?.(row) ?? index}>
              {shown.map(({ name, kind, cell }) => (
                <td key={name} className={kind} data-name={name}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function More({ list }: { list: List<unknown> }): ReactNode {
  if (!list.hasNextPage) return null;
  return (
    <footer>
      <button aria-busy={list.isFetchingNextPage} onClick={() => void list.fetchNextPage()}>
        Show older
      </button>
    </footer>
  );
}

interface ListedProps<Row> {
  list: List<Row>;
  empty: ReactNode;
  children(rows: Row[]): ReactNode;
}

export function Listed<Row>({ list, empty, children }: ListedProps<Row>): ReactNode {
  return (
    <>
      <Loaded query={list}>{(rows) => (rows.length > 0 ? children(rows) : empty)}</Loaded>
      <More list={list} />
    </>
  );
}

interface PreviewProps<Row> extends Omit<ListedProps<Row>, 'empty'> {
  title: string;
  /** The page that has the whole list. */
  all: string;
  /** What to show if the list is empty. Without it, nothing is rendered. */
  empty?: ReactNode;
}

/** The first page of a list, on a page about something else. */
export function Preview<Row>({ title, list, all, empty, children }: PreviewProps<Row>): ReactNode {
  const any = Boolean(list.data?.length);
  if (!any && !empty && !list.error) return null;
  return (
    <Card title={title} actions={any && <Link href={all}>See all</Link>}>
      <Loaded query={list}>{(rows) => (any ? children(rows) : empty)}</Loaded>
    </Card>
  );
}
