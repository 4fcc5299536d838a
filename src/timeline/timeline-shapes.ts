import { NULLABLE, Output } from '../api/members.js';
import { integer, OBJECT, TEXT, TIME } from '../api/types.js';
import type { Changes } from '../domain/resource.js';
import { CHANGES } from '../domain/api/resource-shapes.js';
import type { Fields } from '../facts/fact.js';
import { EventSummary } from '../ingestion/api/event-shapes.js';

export const MOST_RANKED = 1000;

export class TimelineEvent extends EventSummary {
  @Output(TEXT, 'What it changed, or why it did not, in a sentence') summary!: string;
  @Output(CHANGES, 'What it changed in its own resource', NULLABLE) changes!: Changes | null;
  @Output(CHANGES, "What that changed in the resource's order", NULLABLE)
  order_changes!: Changes | null;
  @Output(OBJECT, 'The fields that it states, without metadata', NULLABLE) stated!: Fields | null;
  @Output(TEXT, 'The part of a payment that it is about, such as `refund re_1`', NULLABLE)
  part!: string | null;
  @Output(TIME, "The sender's time", NULLABLE) occurred_at!: string | null;
  @Output(TEXT, "The sender's version", NULLABLE) version!: string | null;
  @Output(
    integer(1),
    `Its place in the true order of this timeline, from 1. Null if it is not projected, or not among the latest ${MOST_RANKED}`,
    NULLABLE,
  )
  rank!: number | null;
}
