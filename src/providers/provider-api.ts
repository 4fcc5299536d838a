import type { Json } from '../platform/values/json.js';
import type { Mode } from './mode.js';
import type { LookupTarget } from './reading.js';

/**
 * How to ask a provider. Every call gives bodies that the provider's own `identify` and `read`
 * understand when the payload's origin is `lookup`. They are logged as events, so asking twice about
 * an unchanged object should give the same event id where the provider allows it.
 */
export interface ProviderApi {
  url(mode: Mode): string;
  authorization(key: string): string;
  /** The webhook secret is the API key too. */
  readonly usesSecret?: boolean;
  /** Notifications are not fully signed, so they are confirmed by default. */
  readonly confirms?: boolean;
  /** A share of the documented limit that leaves room for the application's own calls. */
  requestsPerSecond(mode: Mode): number;
  /** The kinds that `fetch` can look up. `order` takes the id as the provider knows it. */
  readonly kinds: readonly string[];

  /** The latest state of an object and its parts; nothing if the provider does not know it. */
  fetch(target: LookupTarget, get: Get): Promise<Json[]>;
  /** One page of the events that happened since a time, for those that never came. */
  events?(request: PageRequest, get: Get): Promise<Page>;
  /** One page of the objects created since a time, for a backfill. */
  objects?(request: PageRequest, get: Get): Promise<Page>;
}

/** Gives `undefined` for a 404, and throws an `ApiFailure` for any other answer but a 2xx. */
export type Get = (path: string, headers?: Record<string, string>) => Promise<Answer | undefined>;

export interface Answer {
  body: Json;
  /** The response's `Date` in Unix seconds. */
  date: number;
}

export interface PageRequest {
  /** Unix seconds. */
  since: number;
  /** The `next` of the page before. */
  cursor?: string;
}

export interface Page<Body = Json> {
  bodies: Body[];
  /** Absent on the last page. */
  next?: string;
}

/** A lookup that failed and will be tried again. The message is shown, so it holds no secret. */
export class ApiFailure extends Error {
  constructor(
    message: string,
    readonly status?: number,
    readonly retryAfter?: string,
  ) {
    super(message);
  }
}
