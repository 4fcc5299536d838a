import { type Json, textOf } from '../platform/values/json.js';

/** A sender's word in lower case, or `''` where there is none. */
export function wordOf(value: Json | undefined): string {
  return textOf(value)?.trim().toLowerCase() ?? '';
}

/**
 * A sender's status in Tangguh's words. One that the table lacks is passed on: the checks take it if
 * it is one of Tangguh's own, and else quarantine the event and name it.
 */
export function statusIn(
  table: Readonly<Record<string, string>>,
  status: Json | undefined,
): Json | undefined {
  if (typeof status !== 'string') return status ?? undefined;
  const word = wordOf(status);
  return Object.hasOwn(table, word) ? table[word] : word;
}
