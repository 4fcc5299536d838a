// The calls that take more than one request: paging, following the feed, and waiting for a state.
import { hasStatus, TangguhError } from './error.js';
import type { CallOptions, Followed, FollowOptions, WaitOptions } from './options.js';
import { backOff, isTransient } from './retry.js';

/** Less than the 30 seconds after which many proxies give up on an answer. */
const WAIT_MS = 25_000;
/** A connection that is silent for this long after its wait has ended is taken to be dead. */
const GRACE_MS = 10_000;
const DEFAULT_TIMEOUT_MS = 30_000;

/** Makes the route's request, with these options over the caller's. */
export type Get<Result> = (options: CallOptions & Record<string, unknown>) => Promise<Result>;

export interface Page<Item> {
  data: Item[];
  next_cursor: string | null;
}

type FeedPage<Change> = Page<Change> & { restarted: boolean };

export async function* everyItem<Item>(get: Get<Page<Item>>): AsyncGenerator<Item, void> {
  for (let page = await get({}); ; page = await get({ cursor: page.next_cursor })) {
    yield* page.data;
    if (!page.next_cursor) return;
  }
}

/** Repeats a request that the server holds open until it is answered, or the signal aborts. */
async function longPoll<Result>(
  get: Get<Result>,
  query: Record<string, unknown>,
  { signal, onRetry }: FollowOptions,
): Promise<Result> {
  for (let failures = 0; ; failures++) {
    const silence = AbortSignal.timeout(WAIT_MS + GRACE_MS);
    const either = signal ? AbortSignal.any([signal, silence]) : silence;
    try {
      return await get({ ...query, wait: `${WAIT_MS / 1000}s`, retries: 0, signal: either });
    } catch (error) {
      signal?.throwIfAborted();
      if (!isTransient(error) && !silence.aborted) throw error;
      onRetry?.(error as Error);
      await backOff(failures, isTransient(error) ? error.retry_after : 0, signal);
    }
  }
}

/** A server that is shutting down answers waiters at once, which must not become a busy loop. */
async function pauseIfEarly(askedAt: number, signal?: AbortSignal): Promise<void> {
  if (performance.now() - askedAt < WAIT_MS / 2) await backOff(0, 0, signal);
}

export async function* follow<Change extends object>(
  get: Get<FeedPage<Change>>,
  options: FollowOptions,
): AsyncGenerator<Followed<Change>, void> {
  const { signal } = options;
  let cursor = options.cursor ?? null;
  let restarted = false;
  while (!signal?.aborted) {
    let page: FeedPage<Change>;
    try {
      const askedAt = performance.now();
      page = await longPoll(get, { cursor }, options);
      if (page.data.length === 0) await pauseIfEarly(askedAt, signal);
    } catch (error) {
      if (signal?.aborted) return;
      throw error;
    }
    if (page.restarted) [restarted, cursor] = [true, null];
    for (const [index, change] of page.data.entries()) {
      if (signal?.aborted) return;
      // The page's cursor is past all its changes, so storing it before the last would skip some.
      const last = index === page.data.length - 1;
      yield { ...change, cursor: last ? page.next_cursor : cursor, restarted };
      restarted = false;
    }
    cursor = page.next_cursor;
  }
}

export async function waitFor<Resource extends { revision: number }>(
  get: Get<Resource>,
  holds: (resource: Resource) => unknown,
  { timeout = DEFAULT_TIMEOUT_MS, signal: own }: WaitOptions,
): Promise<Resource> {
  const deadline = timeout === Infinity ? [] : [AbortSignal.timeout(Math.ceil(timeout))];
  const signal = AbortSignal.any(own ? [own, ...deadline] : deadline);
  let failure: Error | undefined;
  const onRetry = (error: Error): void => void (failure = error);
  try {
    for (let revision = 0; ;) {
      const askedAt = performance.now();
      const resource = await longPoll(get, { after_revision: revision }, { signal, onRetry }).catch(
        (error: unknown) => {
          if (hasStatus(error, 404) && error.reason === 'not_found') return undefined;
          throw error;
        },
      );
      failure = undefined;
      if (resource && (await holds(resource))) return resource;
      const seen = resource?.revision ?? 0;
      if (seen === revision) await pauseIfEarly(askedAt, signal);
      revision = seen;
    }
  } catch (error) {
    if (error !== signal.reason || own?.aborted) throw error;
    const details = `what was waited for did not happen within ${timeout} ms`;
    throw new TangguhError({ status: 0, reason: 'timeout', details }, { cause: failure });
  }
}
