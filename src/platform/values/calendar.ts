const DATE = /^(\d{4})[-/](\d\d?)(?:[-/](\d\d?))?$/;
/** Temporal would also take an offset or a whole timestamp for a zone. */
const ZONE_NAME = /^[a-z][\w+/-]*$/i;

function unlessOutOfRange<Value>(make: () => Value): Value | undefined {
  try {
    return make();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Gives a date as `2026-06-01`. A month stands for its first day. */
export function readDate(text: string): string | undefined {
  const [, year, month, day = '1'] = DATE.exec(text) ?? [];
  if (!year) return undefined;
  return unlessOutOfRange(() =>
    new Temporal.PlainDate(Number(year), Number(month), Number(day)).toString(),
  );
}

/** Gives the name of an IANA time zone in its usual letter case. */
export function readTimeZone(text: string): string | undefined {
  if (!ZONE_NAME.test(text)) return undefined;
  return unlessOutOfRange(() => new Temporal.ZonedDateTime(0n, text).timeZoneId);
}
