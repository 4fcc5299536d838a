/**
 * The lengths in seconds for which `tangguh.movement_sums` has rows, longest first. A day in any of today's
 * time zones is made of at most 19 of them. To change them takes a migration.
 */
export const SUM_SECONDS = [86_400, 7200, 900];

/** A stretch of time in Unix seconds, which sums of one length fill exactly. */
export interface Span {
  /** That length. Zero if the stretch is shorter than any sum, so that its movements must be read. */
  seconds: number;
  start: number;
  end: number;
}

/** Cuts a stretch of time into spans, so that the fewest sums are read. */
export function spansOf(start: number, end: number, lengths = SUM_SECONDS): Span[] {
  if (start >= end) return [];
  const [seconds, ...shorter] = lengths;
  if (!seconds) return [{ seconds: 0, start, end }];

  const first = Math.ceil(start / seconds) * seconds;
  const last = Math.floor(end / seconds) * seconds;
  if (first >= last) return spansOf(start, end, shorter);
  return [
    ...spansOf(start, first, shorter),
    { seconds, start: first, end: last },
    ...spansOf(last, end, shorter),
  ];
}
