import { type Kind, KINDS } from '../../domain/kinds/kinds.js';
import type { Changes } from '../../domain/kinds/resource.js';
import { CHANGES } from '../../domain/queries/resource.dto.js';
import { CURSOR } from '../../platform/http/cursor.js';
import { Input, NULLABLE, ResponseField } from '../../platform/http/response-fields.js';
import { COUNT, FLAG, oneOf, TEXT } from '../../platform/http/schemas.js';

const PROBLEMS = ['altered', 'missing', 'extra'] as const;

export class RebuildRequest {
  @Input(FLAG, 'Only list the differences') check?: boolean;
  @Input(FLAG, 'Write messages for what is repaired') notify?: boolean;
  @Input(CURSOR, 'The `next_cursor` of the step before') cursor?: string;
}

export class RowDifference {
  @ResponseField(oneOf(KINDS), 'The kind of the resource') kind!: Kind;
  @ResponseField(TEXT, 'Null for an order', NULLABLE) source!: string | null;
  @ResponseField(TEXT, 'The id of the resource') id!: string;
  @ResponseField(oneOf(PROBLEMS), 'What is wrong with its row') problem!: (typeof PROBLEMS)[number];
  @ResponseField(CHANGES, 'Each field as it was stored, and as the log has it') changes!: Changes;
}

export class RebuildStep {
  @ResponseField(COUNT, 'The resources that this step compared') resources!: number;
  @ResponseField(COUNT, 'The events about them') events!: number;
  @ResponseField(COUNT, 'Events whose stored facts were missing') unread_events!: number;
  @ResponseField([RowDifference], 'The rows that differed') differences!: RowDifference[];
  @ResponseField(TEXT, 'Null once the rebuild is done', NULLABLE) next_cursor!: string | null;
}
