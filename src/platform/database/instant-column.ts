import { Column } from 'typeorm';

/**
 * A `timestamptz` column whose value is an `Instant`. TypeORM is told that it is text, or it would turn
 * the value into a `Date` and lose the microseconds. Only the migrations create columns.
 */
export function InstantColumn({ primary = false, nullable = false } = {}): PropertyDecorator {
  return Column({ type: 'text', primary, nullable });
}
