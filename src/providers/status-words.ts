import { type Json, textOf } from '../platform/values/json.js';

/** A sender's word in lower case, or `''` where there is none. */
export function wordOf(value: Json | undefined): string {
  return textOf(value)?.trim().toLowerCase() ?? '';
}

/**
 * Translates a sender's status by `table`. A status that is not in the table is passed on:
 * `checkStatement` accepts it if it is one of Tangguh's own, and otherwise quarantines the event.
 */
export function statusIn(
  table: Readonly<Record<string, string>>,
  status: Json | undefined,
): Json | undefined {
  if (typeof status !== 'string') return status ?? undefined;
  const word = wordOf(status);
  return Object.hasOwn(table, word) ? table[word] : word;
}
