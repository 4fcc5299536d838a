import { FlagField } from '../../platform/http/request-fields.js';
import { ResponseField } from '../../platform/http/response-fields.js';
import { COUNT, integer, TEXT } from '../../platform/http/schemas.js';

export class AddOptions {
  @FlagField('Whether its changes write messages; true by default') notify?: boolean;
}

export class BadLine {
  @ResponseField(integer(1), 'Its number, from 1') line!: number;
  @ResponseField(TEXT, 'Why it was left out, for programs') reason!: string;
  @ResponseField(TEXT, 'Why it was left out, for people') details!: string;
}

export class ImportReport {
  @ResponseField(COUNT, 'The lines that were read, blank ones too') lines!: number;
  @ResponseField(COUNT, 'The events that were new') added!: number;
  @ResponseField(COUNT, 'The new events that are ignored') ignored!: number;
  @ResponseField(COUNT, 'The new events that are quarantined') quarantined!: number;
  @ResponseField(COUNT, 'The events that the log already had') duplicates!: number;
  @ResponseField(COUNT, 'The events left out because an erasure covers them') erased!: number;
  @ResponseField([BadLine], 'The lines that were left out') bad_lines!: BadLine[];
}
