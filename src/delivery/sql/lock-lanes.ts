/**
 * Builds the statement that locks the lanes of `endpoints`, an SQL array. Every caller locks them
 * in ascending order, which prevents deadlocks. `= ANY` makes it a lookup by primary key.
 */
export function lockLanes(endpoints: string): string {
  return `PERFORM FROM tangguh.lanes WHERE endpoint = ANY (${endpoints}) ORDER BY endpoint FOR UPDATE`;
}
