/**
 * What to undo when the current test file ends, last first. A worker loads a support module once for
 * all its files, so an `afterAll` at the top of such a module would run for the first file only.
 */
export const afterFile = {
  stack: new AsyncDisposableStack(),

  defer(cleanUp: () => unknown): void {
    this.stack.defer(async () => void (await cleanUp()));
  },

  run(): Promise<void> {
    const { stack } = this;
    this.stack = new AsyncDisposableStack();
    return stack.disposeAsync();
  },
};
