import { AsyncLocalStorage } from 'node:async_hooks';

/** The parts of the service that each have connections of their own. Background tasks use those of the API. */
export type Share = 'intake' | 'projection' | 'delivery' | 'api';

/** On whose behalf statements run, and how long they may take. Times are in milliseconds. */
export interface Caller {
  share: Share;
  /** The wait for a free connection. */
  queueMs: number;
  lockMs: number;
  statementMs: number;
  /** After this pause in a transaction the server ends it, which frees the locks of a frozen replica. */
  idleMs: number;
  /** For this long, a statement or transaction that met a lock or timed out is run again. */
  retryMs?: number;
  /** It has given up, so its statement is cancelled. */
  signal?: AbortSignal;
}

export const API: Caller = {
  share: 'api',
  queueMs: 1500,
  lockMs: 1000,
  statementMs: 3000,
  idleMs: 4000,
};
export const BACKGROUND: Caller = { ...API, queueMs: 5000 };
export const INTAKE: Caller = { ...API, share: 'intake', queueMs: 2500, lockMs: 2500 };
export const DELIVERY: Caller = { ...BACKGROUND, share: 'delivery' };

const callers = new AsyncLocalStorage<Caller>({ defaultValue: BACKGROUND });

export function currentCaller(): Caller {
  return callers.getStore() as Caller;
}

/** Every statement that `work` leads to is one of `caller`. */
export function asCaller<Result>(caller: Caller, work: () => Result): Result {
  return callers.run(caller, work);
}

export const BRIEF_LOCK_MS = 200;

/** For work that others wait behind, and that is tried again anyway: it gives up on a lock almost at once. */
export function impatient(caller: Caller): Caller {
  return { ...caller, lockMs: BRIEF_LOCK_MS };
}

/** As long as one statement of a heavy projection may take. */
const PERSISTENT_MS = 60_000;

/**
 * For long work whose steps are safe to repeat, and that would lose much by starting over. A step that meets
 * a lock gives up its own, so that nobody waits behind it, and is tried again.
 */
export function persistent(caller: Caller): Caller {
  return { ...impatient(caller), queueMs: PERSISTENT_MS, retryMs: PERSISTENT_MS };
}
