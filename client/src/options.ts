/** The part of a `Response` that the client reads. */
export interface HttpAnswer {
  status: number;
  headers: { get(name: string): string | null };
  body: ReadableStream<Uint8Array> | null;
  text(): Promise<string>;
}

export interface HttpRequest {
  method: string;
  headers: Record<string, string>;
  body?: string | Uint8Array<ArrayBuffer>;
  signal?: AbortSignal;
  redirect: 'manual';
}

export interface ClientOptions {
  /** Where Tangguh is, without `/v1`. */
  url: string;
  /** The token, or a function that gives the current one. */
  token: string | undefined | (() => string | undefined);
  /** How often a call that is safe to repeat is tried again; 3 by default. */
  retries?: number;
  /** Sends the requests; the global `fetch` by default. */
  fetch?: (url: string, request: HttpRequest) => Promise<HttpAnswer>;
}

export interface CallOptions {
  signal?: AbortSignal;
  /** How often to try again. To set it is to say that this call is safe to repeat. */
  retries?: number;
  /** More headers, such as `traceparent`. */
  headers?: Record<string, string>;
}

export interface WaitOptions extends Omit<CallOptions, 'retries'> {
  /** In milliseconds; 30,000 by default. */
  timeout?: number;
}

export interface FollowOptions extends Omit<CallOptions, 'retries'> {
  /** The cursor that was stored last. Without one, the feed starts at the beginning. */
  cursor?: string | null;
  /** Is told of each failure that the feed goes on after. */
  onRetry?: (error: Error) => void;
}

export type Followed<Change> = Change & {
  /** Store it once the change is handled. Null stands for the beginning. */
  cursor: string | null;
  /** True on the first change after the feed has started over, because a backup was restored. */
  restarted: boolean;
};
