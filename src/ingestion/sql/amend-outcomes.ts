import { columnList, sqlFunction } from '../../platform/database/sql-function.js';

const COLUMNS = {
  status: 'text',
  reason: 'text',
  details: 'text',
  kind: 'text',
  resource_id: 'text',
  order_id: 'text',
  mode: 'text',
  facts: 'text',
  changes: 'text',
  order_changes: 'text',
};

/** Updates outcomes from a JSON list. A column that an entry does not name keeps its value. */
export const amendOutcomes = sqlFunction<[amendments: string, now: string | null]>(
  'amend_outcomes',
  {
    args: 'amendments jsonb, at timestamptz',
    returns: 'void',
    body: `BEGIN
    UPDATE tangguh.outcomes o SET processed_at = coalesce(at, processed_at), ${Object.keys(COLUMNS)
      .map((name) => `${name} = CASE WHEN entry ? '${name}' THEN a.${name} ELSE o.${name} END`)
      .join(', ')}
    FROM jsonb_array_elements(amendments) entry,
         jsonb_to_record(entry) AS a(seq bigint, ${columnList(COLUMNS)})
    WHERE o.seq = a.seq;
  END`,
  },
);
