const SECONDS = /^\d+(?:\.\d+)?$/;
/** The three date forms of HTTP. `Date.parse` alone would also take text such as `-1` or `soon 5`. */
const HTTP_DATE = /^[a-z]{3,9},? [a-z\d -]+ \d\d:\d\d:\d\d (?:GMT|UTC|[+-]\d{4}|(\d{4}))$/i;
const MAX_WAIT_MS = 24 * 3_600_000;

/** The milliseconds that a `Retry-After` header asks for, at most a day; `undefined` for nonsense. */
export function readRetryAfter(header: string | null | undefined, now: number): number | undefined {
  const text = header?.trim() ?? '';
  const wait = SECONDS.test(text) ? Math.ceil(Number(text) * 1000) : readHttpDate(text) - now;
  return Number.isNaN(wait) ? undefined : Math.min(Math.max(wait, 0), MAX_WAIT_MS);
}

function readHttpDate(text: string): number {
  const date = HTTP_DATE.exec(text);
  if (!date) return NaN;
  // The form that ends in its year names no zone, and means GMT.
  return Date.parse(date[1] ? `${text} GMT` : text);
}
