export type RefusalReason =
  | 'missing_header'
  | 'stale_timestamp'
  | 'invalid_signature'
  | 'invalid_json'
  | 'invalid_body'
  | 'schema_error'
  | 'invalid_parameter'
  | 'invalid_token'
  | 'forbidden'
  | 'unknown_source'
  | 'not_found'
  | 'conflict'
  | 'gone'
  | 'too_large'
  | 'unavailable'
  | 'overloaded';

/** An expected error that refuses a request. The message is shown to the caller, so it holds no secret. */
export class Refusal extends Error {
  constructor(
    readonly reason: RefusalReason,
    details: string,
    options?: ErrorOptions,
  ) {
    super(details, options);
  }
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError) return error.errors.map(messageOf).join('; ');
  return error instanceof Error ? error.message : String(error);
}
