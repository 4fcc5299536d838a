import { sqlFunction } from '../../platform/database/sql-function.js';

/** Whether any event in a range of the log still waits for the projector. */
export const hasWork = sqlFunction<[first: string, last: string], { waiting: boolean }>(
  'has_work',
  {
    args: 'first_seq bigint, last_seq bigint, OUT waiting boolean',
    returns: 'boolean',
    body: `BEGIN
    waiting := EXISTS (SELECT FROM tangguh.work WHERE seq BETWEEN first_seq AND last_seq);
  END`,
  },
);
