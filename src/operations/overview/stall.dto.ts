import { type Kind, KINDS } from '../../domain/kinds/kinds.js';
import { NULLABLE, ResponseField } from '../../platform/http/response-fields.js';
import { NUMBER, oneOf, TEXT } from '../../platform/http/schemas.js';

export const STALL_CAUSES = ['table_locked', 'locked', 'error', 'slow', 'queued'] as const;
export type StallCause = (typeof STALL_CAUSES)[number];

/** An event that has waited long for its projection. The later ones of its order or resource wait too. */
export class Stall {
  @ResponseField(
    oneOf(STALL_CAUSES),
    'A table or one of its rows is locked, its projection throws, it is very much work, or nothing has taken it from the queue',
  )
  cause!: StallCause;
  @ResponseField(TEXT, 'The table and who has locked it, or the error', NULLABLE) details!:
    string | null;
  @ResponseField(NUMBER, 'How long the event has waited') age_seconds!: number;
  @ResponseField(TEXT, "The event's source") source!: string;
  @ResponseField(TEXT, "The event's id") event_id!: string;
  @ResponseField(oneOf(KINDS), 'The kind of its resource', NULLABLE) kind!: Kind | null;
  @ResponseField(TEXT, 'The id of its resource', NULLABLE) resource_id!: string | null;
  @ResponseField(TEXT, 'The order that it names', NULLABLE) order_id!: string | null;
}
