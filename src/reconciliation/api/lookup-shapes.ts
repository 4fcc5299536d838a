import { Input, NULLABLE, Output } from '../../api/members.js';
import { COUNT, FLAG, oneOf, TEXT, TIME } from '../../api/types.js';

export class Reconciled {
  @Output(COUNT, 'The resources that were asked for') matched!: number;
  @Output(COUNT, 'The lookups that were queued for them; an order can take several')
  queued!: number;
}

export class BackfillRequest {
  @Input(TIME, 'Only objects created since then; by default, all', NULLABLE) since?: string | null;
}

export class SweepReport {
  @Output(oneOf(['running', 'failing', 'done']), 'One that is failing is tried again')
  status!: 'running' | 'failing' | 'done';
  @Output(TIME, 'How far back it looks', NULLABLE) since!: string | null;
  @Output(COUNT, 'Objects read, or missed events found, so far') found!: number;
  @Output(TIME, 'When its latest pass began') started_at!: string;
  @Output(TIME, 'When that pass ended', NULLABLE) finished_at!: string | null;
  @Output(TEXT, 'Why it is failing', NULLABLE) last_error!: string | null;
}

export class LookupReport {
  @Output(COUNT, 'Its lookups that are queued or being retried') lookups_waiting!: number;
  @Output(FLAG, 'A backfill can be started') can_backfill!: boolean;
  @Output(SweepReport, 'Its latest backfill', NULLABLE) backfill!: SweepReport | null;
  @Output(SweepReport, "The search of the provider's list for events that never came", NULLABLE)
  missed_events!: SweepReport | null;
}
