import type { Changes } from '../../domain/kinds/changes.js';
import { type Kind, KINDS } from '../../domain/kinds/kinds.js';
import { CHANGES } from '../../domain/queries/resource.dto.js';
import { CursorField, FlagField } from '../../platform/http/request-fields.js';
import { NULLABLE, ResponseField } from '../../platform/http/response-fields.js';
import { COUNT, oneOf, TEXT } from '../../platform/http/schemas.js';

const PROBLEMS = ['altered', 'missing', 'extra'] as const;

export class RebuildRequest {
  @FlagField('Only list the differences') check?: boolean;
  @FlagField('Write messages for what is repaired') notify?: boolean;
  @CursorField('The `next_cursor` of the step before') cursor?: string;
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
