import type { Instant } from '../../../platform/values/instant.js';
import { Refusal } from '../../../platform/values/refusal.js';

export const UNITS = ['day', 'month'] as const;
export type Unit = (typeof UNITS)[number];

/** Over ten years of days. */
const MAX_PERIODS = 4000;

/** A day or a month, or the part of one that a range covers. Its bounds are in Unix seconds. */
export interface Period {
  name: string;
  start: number;
  end: number;
}

/** The days from one date up to another in a time zone. It is open where a date is absent. */
export class DateRange {
  readonly start: number;
  readonly end: number;

  constructor(
    from: string | undefined,
    to: string | undefined,
    private readonly zone: string,
  ) {
    if (from && to && to < from)
      throw new Refusal('invalid_parameter', 'to must not be before from');
    this.start = from ? this.startOf(Temporal.PlainDate.from(from)) : -Infinity;
    this.end = to ? this.startOf(Temporal.PlainDate.from(to)) : Infinity;
  }

  /** The periods that hold the times from `first` to `last`, which both lie within the range. */
  periods(unit: Unit, first: Instant, last: Instant): Period[] {
    const step = unit === 'day' ? { days: 1 } : { months: 1 };
    const lastSecond = Temporal.Instant.from(last).epochMilliseconds / 1000;
    let date = Temporal.Instant.from(first).toZonedDateTimeISO(this.zone).toPlainDate();
    if (unit === 'month') date = date.with({ day: 1 });

    const periods: Period[] = [];
    for (let start = Math.max(this.start, this.startOf(date)); start <= lastSecond;) {
      if (periods.length === MAX_PERIODS) {
        throw new Refusal(
          'invalid_parameter',
          `from and to must span at most ${MAX_PERIODS} ${unit}s, but the movements between them run from ${first} to ${last}`,
        );
      }
      const name = (unit === 'day' ? date : date.toPlainYearMonth()).toString();
      date = date.add(step);
      const end = Math.min(this.end, this.startOf(date));
      periods.push({ name, start, end });
      start = end;
    }
    return periods;
  }

  /** A day starts at its first instant, which is not midnight where the clocks skip that. */
  private startOf(date: Temporal.PlainDate): number {
    return date.toZonedDateTime(this.zone).epochMilliseconds / 1000;
  }
}
