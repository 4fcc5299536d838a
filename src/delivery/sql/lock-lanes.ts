/** The statement that locks the lanes of an array of endpoints, in the one order that all use. */
export function lockLanes(endpoints: string): string {
  return `PERFORM FROM tangguh.lanes WHERE endpoint = ANY (${endpoints}) ORDER BY endpoint FOR UPDATE`;
}
