/** What a run got wrong, each as a sentence. */
export class Findings {
  readonly lost: string[] = [];
  readonly doubled: string[] = [];
  readonly wrong: string[] = [];
  readonly undelivered: string[] = [];
  /** Violations of any other guarantee. */
  readonly broken: string[] = [];

  /** Prints the findings, and returns true if there are none. */
  report(): boolean {
    const { lost, doubled, wrong, undelivered, broken } = this;
    const lists = Object.entries({ lost, doubled, wrong, undelivered, 'other failures': broken });
    for (const [name, list] of lists) {
      for (const finding of list.slice(0, 5)) console.log(`  ${name}: ${finding}`);
    }
    console.log(lists.map(([name, list]) => `${list.length} ${name}`).join(', '));
    return lists.every(([, list]) => list.length === 0);
  }
}
