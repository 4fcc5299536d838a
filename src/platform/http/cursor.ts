import { Refusal } from '../values/refusal.js';

export function writeCursor(...parts: string[]): string {
  return Buffer.from(parts.join(' ')).toString('base64url');
}

/** Gives the groups of `form`, which the parts joined by spaces must match. */
export function readCursor(cursor: string, form: RegExp): string[] {
  const match = form.exec(Buffer.from(cursor, 'base64url').toString());
  if (match) return match.slice(1);
  throw badCursor();
}

export function badCursor(): Refusal {
  return new Refusal('invalid_parameter', 'cursor must be a next_cursor of this call');
}
