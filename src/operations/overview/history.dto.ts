import { IntegerField, SourceField } from '../../platform/http/request-fields.js';
import { ResponseField } from '../../platform/http/response-fields.js';
import { COUNT, mapOf, TIME } from '../../platform/http/schemas.js';

/** How long the history is kept. */
export const MAX_HISTORY_HOURS = 7 * 24;
const COUNTS = mapOf(COUNT);

export class HistoryQuery {
  @IntegerField('How far back; 1 by default', { min: 1, max: MAX_HISTORY_HOURS }) hours?: number;
  @SourceField('Count the requests of this source only') source?: string;
}

class HistoryStep {
  @ResponseField(TIME, 'Its start') at!: string;
  @ResponseField(COUNTS, 'Requests per reason') requests!: Record<string, number>;
  @ResponseField(COUNTS, 'The peak of each backlog, and of `quarantined`, `failed` and `dead`')
  levels!: Record<string, number>;
}

export class HistoryReport {
  @ResponseField(COUNT, 'The length of a step') step_seconds!: number;
  @ResponseField([HistoryStep], 'Oldest first') steps!: HistoryStep[];
}
