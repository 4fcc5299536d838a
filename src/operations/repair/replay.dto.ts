import { EventFilter } from '../../ingestion/api/event.dto.js';
import { EVENT_STATUSES, type EventStatus } from '../../ingestion/event-status.js';
import { CursorField, FlagField, IntegerField } from '../../platform/http/request-fields.js';
import { NULLABLE, ResponseField } from '../../platform/http/response-fields.js';
import { COUNT, countsPer, TEXT } from '../../platform/http/schemas.js';

const Notify = (): PropertyDecorator =>
  FlagField('Whether changes write messages. By default they do, except for imported history');

export class ReplayOptions {
  @Notify() notify?: boolean;
}

export class ReplayRequest extends EventFilter {
  @Notify() notify?: boolean;
  @IntegerField('Stop after this many events; by default all are replayed', { min: 1 })
  limit?: number;
  @CursorField('Go on from this `next_cursor`, with the same filter') cursor?: string;
}

export class ReplayReport {
  @ResponseField(COUNT, 'The events that matched') replayed!: number;
  @ResponseField(COUNT, 'Those that now say something else, or were tried again') changed!: number;
  @ResponseField(COUNT, 'Those whose body or source is gone, and which keep their facts')
  kept!: number;
  @ResponseField(countsPer(EVENT_STATUSES), 'Their statuses afterwards')
  statuses!: Record<EventStatus, number>;
  @ResponseField(TEXT, 'Set if `limit` stopped the replay', NULLABLE) next_cursor!: string | null;
}

export function emptyReplayReport(): ReplayReport {
  const statuses = Object.fromEntries(EVENT_STATUSES.map((status) => [status, 0]));
  return { replayed: 0, changed: 0, kept: 0, statuses, next_cursor: null } as ReplayReport;
}
