import { TimeField } from '../../platform/http/request-fields.js';
import { NULLABLE, ResponseField } from '../../platform/http/response-fields.js';
import { COUNT, FLAG, oneOf, TEXT, TIME } from '../../platform/http/schemas.js';

export class Reconciled {
  @ResponseField(COUNT, 'The resources that were asked for') matched!: number;
  @ResponseField(COUNT, 'The lookups that were queued for them; an order can take several')
  queued!: number;
}

export class BackfillRequest {
  @TimeField('Only objects created since then; by default, all', NULLABLE) since?: string | null;
}

export class SweepReport {
  @ResponseField(oneOf(['running', 'failing', 'done']), 'One that is failing is tried again')
  status!: 'running' | 'failing' | 'done';
  @ResponseField(TIME, 'How far back it looks', NULLABLE) since!: string | null;
  @ResponseField(COUNT, 'Objects read, or missed events found, so far') found!: number;
  @ResponseField(TIME, 'When its latest pass began') started_at!: string;
  @ResponseField(TIME, 'When that pass ended', NULLABLE) finished_at!: string | null;
  @ResponseField(TEXT, 'Why it is failing', NULLABLE) last_error!: string | null;
}

export class LookupReport {
  @ResponseField(COUNT, 'Its lookups that are queued or being retried') lookups_waiting!: number;
  @ResponseField(FLAG, 'A backfill can be started') can_backfill!: boolean;
  @ResponseField(SweepReport, 'Its latest backfill', NULLABLE) backfill!: SweepReport | null;
  @ResponseField(
    SweepReport,
    "The search of the provider's list for events that never came",
    NULLABLE,
  )
  missed_events!: SweepReport | null;
}
