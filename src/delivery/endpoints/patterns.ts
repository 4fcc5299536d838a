/** An event type is words separated by dots. In a pattern, `*` stands for one or more words. */
export const EVENT_TYPE_PATTERN = /^(?=.{1,255}$)(\*|[\w:/-]+)(\.(\*|[\w:/-]+))*$/;

export interface Subscription {
  event_types: string[] | null;
  patterns: string[];
  raw_patterns: string[];
}

/**
 * Turns an endpoint's `event_types` into the `LIKE` patterns that are stored. Forwarded bodies
 * match only patterns that start with `raw.`, so `*` alone does not subscribe to them.
 */
export function subscriptionOf(eventTypes: readonly string[] | null): Subscription {
  if (!eventTypes?.length) return { event_types: null, patterns: ['%'], raw_patterns: [] };
  const distinct = [...new Set(eventTypes)];
  const likes = distinct.map((type) =>
    type.toLowerCase().replaceAll('_', '\\_').replaceAll('*', '%'),
  );
  return {
    event_types: distinct,
    patterns: likes.filter((like) => !like.startsWith('raw.')),
    raw_patterns: likes.filter((like) => like.startsWith('raw.')),
  };
}
