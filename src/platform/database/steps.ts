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
