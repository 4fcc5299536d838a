import { CURSOR } from '../api/cursor.js';
import { Input, NULLABLE, Output } from '../api/members.js';
import { COUNT, FLAG, oneOf, TEXT } from '../api/types.js';
import { CHANGES } from '../domain/api/resource-shapes.js';
import type { Changes } from '../domain/resource.js';
import { type Kind, KINDS } from '../facts/kinds.js';

const PROBLEMS = ['altered', 'missing', 'extra'] as const;

export class RebuildRequest {
  @Input(FLAG, 'Only list the differences') check?: boolean;
  @Input(FLAG, 'Write messages for what is repaired') notify?: boolean;
  @Input(CURSOR, 'The `next_cursor` of the step before') cursor?: string;
}

export class RowDifference {
  @Output(oneOf(KINDS), 'The kind of the resource') kind!: Kind;
  @Output(TEXT, 'Null for an order', NULLABLE) source!: string | null;
  @Output(TEXT, 'The id of the resource') id!: string;
  @Output(oneOf(PROBLEMS), 'What is wrong with its row') problem!: (typeof PROBLEMS)[number];
  @Output(CHANGES, 'Each field as it was stored, and as the log has it') changes!: Changes;
}

export class RebuildStep {
  @Output(COUNT, 'The resources that this step compared') resources!: number;
  @Output(COUNT, 'The events about them') events!: number;
  @Output(COUNT, 'Events whose stored facts were missing') unread_events!: number;
  @Output([RowDifference], 'The rows that differed') differences!: RowDifference[];
  @Output(TEXT, 'Null once the rebuild is done', NULLABLE) next_cursor!: string | null;
}
