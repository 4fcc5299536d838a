import { Input, Output } from '../api/members.js';
import { COUNT, FLAG, integer, TEXT } from '../api/types.js';

export class AddOptions {
  @Input(FLAG, 'Whether its changes write messages; true by default') notify?: boolean;
}

export class BadLine {
  @Output(integer(1), 'Its number, from 1') line!: number;
  @Output(TEXT, 'Why it was left out, for programs') reason!: string;
  @Output(TEXT, 'Why it was left out, for people') details!: string;
}

export class ImportReport {
  @Output(COUNT, 'The lines that were read, blank ones too') lines!: number;
  @Output(COUNT, 'The events that were new') added!: number;
  @Output(COUNT, 'The new events that are ignored') ignored!: number;
  @Output(COUNT, 'The new events that are quarantined') quarantined!: number;
  @Output(COUNT, 'The events that the log already had') duplicates!: number;
  @Output(COUNT, 'The events left out because their resource was erased') erased!: number;
  @Output([BadLine], 'The lines that were left out') bad_lines!: BadLine[];
}
