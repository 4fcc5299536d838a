/** Walks a table by id from its start, and yields after each step. A step gives the id to go on after. */
export async function* stepsOf(
  step: (after: string) => Promise<{ next: string | null }[]>,
): AsyncGenerator<void> {
  let after: string | null | undefined = '0';
  while (after) {
    after = (await step(after))[0]?.next;
    yield;
  }
}

/** A step that deletes large values ends after this many bytes of them, so that it cannot time out. */
export const MAX_STEP_BYTES = 32 * 2 ** 20;

/** SQL for the stored bytes of a column in the rows before this one. It reads none of the values. */
export function bytesBefore(column: string, order: string): string {
  return `coalesce(sum(pg_column_size(${column})) OVER (
    ORDER BY ${order} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)`;
}
