import type { Reading } from '../../providers/reading.js';

/** The columns of `work` and `outcomes` that hold a `Reading`, with their SQL types. */
export const READING_COLUMNS: Record<Exclude<keyof Reading, 'resource_source'>, string> = {
  status: 'text',
  reason: 'text',
  details: 'text',
  kind: 'text',
  resource_id: 'text',
  order_id: 'text',
  lookup_type: 'text',
  lookup_id: 'text',
  mode: 'text',
  facts: 'text',
};
