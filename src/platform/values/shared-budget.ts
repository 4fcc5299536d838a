/** Each user may hold this much whatever the others do, so that large users cannot crowd out small ones. */
const FREE_BYTES = 2 ** 20;

/** One user's part of a `SharedBudget`. Disposing of it gives its bytes back. */
export interface BudgetShare extends Disposable {
  /**
   * Says how many bytes the user holds now. If they do not fit, it returns false and the user must give up.
   * Its bytes are then free at once, so that two users do not both fail for each other.
   */
  resize(bytes: number): boolean;
}

/** A limit on the memory that several pieces of work hold together. */
export class SharedBudget {
  constructor(private left: number) {}

  open(): BudgetShare {
    let counted = 0;
    const resize = (bytes: number): boolean => {
      const more = Math.max(0, bytes - FREE_BYTES) - counted;
      if (more > this.left) {
        resize(0);
        return false;
      }
      this.left -= more;
      counted += more;
      return true;
    };
    return { resize, [Symbol.dispose]: () => void resize(0) };
  }
}
