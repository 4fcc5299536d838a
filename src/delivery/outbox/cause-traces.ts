import type { Cause } from '../../domain/projection/step.js';
import type { Sql } from '../../platform/database/sql.js';
import { readTraceparent } from '../../platform/tracing/traceparent.js';

const READ_TRACEPARENTS = `
  SELECT source, event_id, headers->>'traceparent' AS header
  FROM unnest($1::text[], $2::text[]) AS cause (source, event_id)
  JOIN tangguh.events USING (source, event_id)
  WHERE headers->>'traceparent' IS NOT NULL`;

const keyOf = ({ source, event_id }: Cause): string => `${source} ${event_id}`;

/** Reads from the log the `traceparent` of the request that brought each of `causes`. */
export async function readCauseTraces(
  sql: Sql,
  causes: readonly Cause[],
): Promise<(cause: Cause | undefined) => string | undefined> {
  if (causes.length === 0) return () => undefined;
  const rows = await sql.query<Cause & { header: string }>(READ_TRACEPARENTS, [
    causes.map(({ source }) => source),
    causes.map(({ event_id }) => event_id),
  ]);
  const traces = new Map(rows.map((row) => [keyOf(row), readTraceparent(row.header)]));
  return (cause) => cause && traces.get(keyOf(cause));
}
