import { compareText } from './text.js';

/** A UTC time such as `2025-08-20T10:15:10.25Z`, with no trailing zeros in its fraction. */
export type Instant = string;

const UNIX = /^(\d{1,11})(?:\.(\d{1,18}))?$/;
const ISO =
  /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(?:[.,](\d{1,18}))? ?(?:Z|UTC|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?)$/i;
const END_OF_9999 = Date.UTC(10000, 0);

/** Reads Unix seconds or ISO 8601 with an offset, keeping digits that a `Date` would lose. */
export function readInstant(text: string): Instant | undefined {
  const unix = UNIX.exec(text);
  if (unix) return format(Number(unix[1]) * 1000, unix[2]);

  const iso = ISO.exec(text);
  if (!iso) return undefined;
  const [, date, minute, second = ':00', fraction, sign, hours = 0, minutes = 0] = iso;
  const local = Date.parse(`${date}T${minute}${second}Z`);
  // `Date` turns 30 February into March.
  if (new Date(local).getUTCDate() !== Number(date?.slice(8))) return undefined;
  const offset = (Number(hours) * 60 + Number(minutes)) * 60_000;
  return format(sign === '-' ? local + offset : local - offset, fraction);
}

function format(milliseconds: number, fraction = ''): Instant | undefined {
  if (milliseconds < 0 || milliseconds >= END_OF_9999) return undefined;
  return withFraction(new Date(milliseconds).toISOString().slice(0, 19), fraction);
}

function withFraction(second: string, fraction: string): Instant {
  const digits = fraction && fraction.replace(/0+$/, '');
  return digits ? `${second}.${digits}Z` : `${second}Z`;
}

export function instantAt(milliseconds: number): Instant {
  const iso = new Date(milliseconds).toISOString();
  return withFraction(iso.slice(0, 19), iso.slice(20, 23));
}

/** Cuts to what PostgreSQL keeps. */
export function toMicroseconds(instant: Instant): Instant {
  return instant.length <= 27 ? instant : withFraction(instant.slice(0, 19), instant.slice(20, 26));
}

/** An absent time is lowest. */
export function compareInstants(a?: Instant | null, b?: Instant | null): number {
  return a === b ? 0 : compareText(a?.slice(0, -1), b?.slice(0, -1));
}
