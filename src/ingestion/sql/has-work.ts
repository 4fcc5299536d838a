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

/** No index finds a resource's work. An event that is further back in the queue is not worth waiting for. */
const MAX_SEARCHED = 5000;

/** The latest event up to `upTo` that waits for the projector, and whose resource or order has an id. */
export const lastWorkAbout = sqlFunction<
  [id: string, upTo: string | null],
  { last_seq: string | null }
>('last_work_about', {
  args: 'given text, up_to bigint, OUT last_seq bigint',
  returns: 'bigint',
  body: `BEGIN
    SELECT max(seq) INTO last_seq FROM (
      SELECT seq, resource_id, order_id FROM tangguh.work
      WHERE seq <= coalesce(up_to, ${Number.MAX_SAFE_INTEGER}) ORDER BY seq DESC LIMIT ${MAX_SEARCHED}) latest
    WHERE given IN (resource_id, order_id);
  END`,
});
