import type { ErrorAnswer } from './generated/schemas.js';

/** The server's reasons, and those that only the client can know. */
export type Reason = ErrorAnswer['reason'] | 'unreachable' | 'unexpected_answer' | 'timeout';

export interface ErrorFields {
  status: number;
  reason: Reason;
  details: string;
  request_id?: string;
  retry_after?: number;
}

export class TangguhError extends Error {
  override readonly name = 'TangguhError';
  /** The HTTP status, or 0 if no answer came. */
  readonly status: number;
  readonly reason: Reason;
  readonly details: string;
  /** Finds the request in Tangguh's log. */
  readonly request_id?: string;
  /** The seconds that the answer's `Retry-After` asked for. */
  readonly retry_after?: number;

  constructor(fields: ErrorFields, options?: ErrorOptions) {
    super(fields.details, options);
    this.status = fields.status;
    this.reason = fields.reason;
    this.details = fields.details;
    this.request_id = fields.request_id;
    this.retry_after = fields.retry_after;
  }
}

export function hasStatus(error: unknown, status: number): error is TangguhError {
  return error instanceof TangguhError && error.status === status;
}

/** For what the client refuses to send, with the status that the server has for bad input. */
export function badArgument(details: string): TangguhError {
  return new TangguhError({ status: 400, reason: 'invalid_parameter', details });
}
