import { compareText } from './text.js';

/** A UTC time such as `2025-08-20T10:15:10.25Z`, with no trailing zeros in its fraction. */
export type Instant = string;

const UNIX = /^(\d{1,11})(?:\.(\d{1,18}))?$/;
/** The spellings of ISO 8601 that senders use. Temporal checks the calendar and applies the offset. */
const ISO =
  /^(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::[0-5]\d)?)(?:[.,](\d{1,18}))? ?(?:Z|UTC|([+-]\d\d(?::?\d\d)?))$/i;
const END_OF_9999 = Date.UTC(10000, 0);

/** Reads Unix seconds or ISO 8601 with an offset. The fraction may be finer than Temporal's nanoseconds. */
export function readInstant(text: string): Instant | undefined {
  const unix = UNIX.exec(text);
  // Every Stripe event has several of these, and `Date` writes them faster than Temporal does.
  if (unix) return withFraction(new Date(Number(unix[1]) * 1000).toISOString(), unix[2]);

  const [, local, fraction, offset = 'Z'] = ISO.exec(text) ?? [];
  if (!local) return undefined;
  try {
    const second = Temporal.Instant.from(local + offset);
    const inRange = second.epochMilliseconds >= 0 && second.epochMilliseconds < END_OF_9999;
    return inRange ? withFraction(second.toString(), fraction) : undefined;
  } catch {
    return undefined;
  }
}

/** Puts a fraction in place of the one that `instant` has, if any. */
function withFraction(instant: Instant, fraction = ''): Instant {
  const digits = fraction && fraction.replace(/0+$/, '');
  return `${instant.slice(0, 19)}${digits && '.'}${digits}Z`;
}

export function instantAt(milliseconds: number): Instant {
  return Temporal.Instant.fromEpochMilliseconds(Math.trunc(milliseconds)).toString();
}

/** Cuts to what PostgreSQL keeps. */
export function toMicroseconds(instant: Instant): Instant {
  return instant.length <= 27 ? instant : withFraction(instant, instant.slice(20, 26));
}

/** An absent time is lowest. */
export function compareInstants(a?: Instant | null, b?: Instant | null): number {
  return a === b ? 0 : compareText(a?.slice(0, -1), b?.slice(0, -1));
}

export function earlier(a: Instant, b: Instant): Instant {
  return compareInstants(a, b) <= 0 ? a : b;
}

export function later(a: Instant, b: Instant): Instant {
  return compareInstants(a, b) >= 0 ? a : b;
}
