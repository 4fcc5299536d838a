import { Input, NULLABLE, OPTIONAL, Output } from '../../api/members.js';
import { Paged } from '../../api/page.js';
import { COUNT, FLAG, NAME, oneOf, TEXT, TIME } from '../../api/types.js';
import {
  EVENT_STATUSES,
  type EventStatus,
  type Origin,
  ORIGINS,
} from '../../facts/event-status.js';
import { type Kind, KINDS } from '../../facts/kinds.js';
import type { Arrival } from '../arrival.js';

const ANSWERS = ['queued', 'ignored', 'quarantined', 'duplicate'];

/** The answer to an event that is in the log. */
export class Acknowledgement {
  @Output(FLAG, 'Always true') ok!: true;
  @Output(FLAG, 'Always true: the event is committed') received!: true;
  @Output(FLAG, 'The event id was seen before from this source') duplicate!: boolean;
  @Output(oneOf(ANSWERS), 'What became of it') reason!: Arrival['answer'] | 'duplicate';
  @Output(TEXT, 'The id it is stored under') event_id!: string;
  @Output(TEXT, 'Why it is ignored or quarantined', OPTIONAL) details?: string;
}

export function acknowledge(
  { identity, reading, answer }: Arrival,
  stored: boolean,
): Acknowledgement {
  return {
    ok: true,
    received: true,
    duplicate: !stored,
    reason: stored ? answer : 'duplicate',
    event_id: identity.event_id,
    details: stored && reading.details ? `${reading.reason}: ${reading.details}` : undefined,
  };
}

export class EventFilter {
  @Input(NAME, 'From this source') source?: string;
  @Input(oneOf(EVENT_STATUSES), 'In this status') status?: EventStatus;
  @Input(TEXT, 'Of this type') type?: string;
  @Input(TEXT, 'With this id') event_id?: string;
  @Input(TEXT, 'About the resource with this id') resource_id?: string;
  @Input(TEXT, 'With this key') idempotency_key?: string;
  @Input(TIME, 'Received at or after this time') received_after?: string;
  @Input(TIME, 'Received before this time') received_before?: string;
}

export class EventQuery extends Paged(EventFilter) {}

export class EventSummary {
  @Output(TEXT, 'The source it came from') source!: string;
  @Output(TEXT, 'Unique within its source') event_id!: string;
  @Output(TEXT, "The sender's type", NULLABLE) type!: string | null;
  @Output(oneOf(EVENT_STATUSES), 'What became of it') status!: EventStatus;
  @Output(TEXT, 'Why, for programs', NULLABLE) reason!: string | null;
  @Output(TEXT, 'Why, for people', NULLABLE) details!: string | null;
  @Output(oneOf(ORIGINS), 'How it reached the log') origin!: Origin;
  @Output(oneOf(KINDS), 'The kind of its resource', NULLABLE) kind!: Kind | null;
  @Output(TEXT, 'The id of its resource', NULLABLE) resource_id!: string | null;
  @Output(TEXT, 'The order that its payment or invoice names', NULLABLE) order_id!: string | null;
  @Output(TEXT, "The sender's key for the operation", NULLABLE) idempotency_key!: string | null;
  @Output(TEXT, 'The secret that signed it', NULLABLE) key_id!: string | null;
  @Output(TEXT, 'SHA-256 of the body, in hex') payload_hash!: string;
  @Output(TIME, 'Its first arrival') received_at!: string;
  @Output(TIME, 'When it was projected', NULLABLE) processed_at!: string | null;
}

export class Receipt {
  @Output(TIME, 'When it came') received_at!: string;
  @Output(oneOf([...ANSWERS, 'payload_mismatch']), 'What became of it') reason!: string;
  @Output(COUNT, 'The status of the answer', NULLABLE) status_code!: number | null;
  @Output(COUNT, "The sender's count", NULLABLE) delivery_attempt!: number | null;
  @Output(TEXT, 'As in the log', NULLABLE) request_id!: string | null;
  @Output(TEXT, 'Set if its own bytes are kept: see `/raw?receipt=`', NULLABLE) id!: string | null;
}

export class EventDetail extends EventSummary {
  @Output({ schema: { type: 'object', additionalProperties: { type: 'string' } } }, 'Allow-listed')
  headers!: Record<string, string>;
  @Output(oneOf(['kept', 'pruned', 'erased']), 'Whether `/raw` still has the bytes') body!: string;
  @Output([Receipt], 'The first arrival and the latest 1,000, oldest first') receipts!: Receipt[];
}

export class RawQuery {
  @Input(COUNT, 'The `id` of a receipt that says `payload_mismatch`') receipt?: number;
}
