const TRACEPARENT =
  /^(?!ff)([\da-f]{2})-((?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2})(-[^,]*)?$/;

/** Reads a W3C `traceparent` header, and returns it in version 00. An invalid one is dropped. */
export function readTraceparent(header: unknown): string | undefined {
  const match = typeof header === 'string' ? TRACEPARENT.exec(header) : null;
  if (!match) return undefined;
  const [, version, fields, more] = match;
  // Only a later version may have more fields.
  return version === '00' && more ? undefined : `00-${fields}`;
}

/** The trace id in what `readTraceparent` returned. */
export function traceIdOf(traceparent: string | undefined): string | undefined {
  return traceparent?.slice(3, 35);
}
