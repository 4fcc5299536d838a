import { columnList, nameInBody, sqlFunction } from '../../../../platform/database/sql-function.js';
import { MAX_PAGE_BYTES } from '../../../../platform/http/page.js';
import type { Resource } from '../../../kinds/resource.js';
import { CHANGED_COLUMNS, type ChangedKey } from '../../../projection/changed-key.js';
import { RESOURCE_COLUMNS } from '../../../projection/resource-columns.js';

type Range = [
  after: string,
  last: string,
  kinds: readonly string[],
  modes: readonly string[],
  atMost: number,
];
const RANGE = 'after bigint, last_number bigint, kinds text[], modes text[], at_most int';

/** Lists the first entries of the feed in a range. Each kind and mode has its own part of the index. */
export const listChanges = sqlFunction<Range, ChangedKey & { number: string }>('list_changes', {
  args: RANGE,
  returns: `TABLE (number bigint, ${columnList(CHANGED_COLUMNS)})`,
  body: `BEGIN
    RETURN QUERY
    SELECT c.number, c.kind, c.source, c.id, c.mode FROM unnest(kinds) of_kind, unnest(modes) of_mode, LATERAL (
      SELECT * FROM tangguh.changes
      WHERE kind = of_kind AND mode = of_mode AND number > after AND number <= last_number
      ORDER BY number LIMIT at_most) c
    ORDER BY c.number LIMIT at_most;
  END`,
});

/** If the resource is gone, it has only its key. */
export type ChangeRow = Resource & {
  number: string;
  /** The mode that the entry is for. */
  listed_mode: string;
  /** The next row was left out, or would have been too much for the page. */
  more: boolean;
};

const VALUES = Object.keys(RESOURCE_COLUMNS).map((name) =>
  ['kind', 'source', 'id'].includes(name) ? `entry_${name}` : name,
);

/** The same entries with their resources, but no more than fit a page. */
export const readChanges = sqlFunction<Range, ChangeRow>('read_changes', {
  args: RANGE,
  returns: `TABLE (number bigint, listed_mode text, more boolean, ${columnList(RESOURCE_COLUMNS)})`,
  body: `BEGIN
    RETURN QUERY
    SELECT number, entry_mode, follows, ${VALUES.join(', ')} FROM (
      SELECT c.*, r.*, lead(true, 1, false) OVER page AS follows, row_number() OVER page AS place,
             -- The size of a stored value is known without reading it.
             coalesce(sum(octet_length(r.metadata)) OVER page, 0) AS page_bytes
      FROM ${nameInBody(listChanges)}(after, last_number, kinds, modes, at_most + 1)
        AS c(number, entry_kind, entry_source, entry_id, entry_mode)
      -- OFFSET 0 leaves only id to choose an index by, which means the primary key.
      LEFT JOIN LATERAL (SELECT * FROM tangguh.resources WHERE id = entry_id COLLATE "C" OFFSET 0) r
        ON r.kind = entry_kind AND r.source = entry_source
      WINDOW page AS (ORDER BY number)) found
    WHERE place = 1 OR (place <= at_most AND page_bytes <= ${MAX_PAGE_BYTES}) ORDER BY number;
  END`,
});

/** Whether this database's history has given out a number. */
export const isGivenNumber = sqlFunction<[number: string], { given: boolean }>('is_given_number', {
  args: 'number bigint, OUT given boolean',
  returns: 'boolean',
  body: `BEGIN
    given := coalesce((SELECT last >= number FROM tangguh.change_ranges WHERE first <= number
                       ORDER BY first DESC LIMIT 1), false);
  END`,
});
