/** Words with dots between. A `*` stands for one or more whole words. */
export const EVENT_TYPE_PATTERN = /^(?=.{1,255}$)(\*|[\w:/-]+)(\.(\*|[\w:/-]+))*$/;

export interface Subscription {
  event_types: string[] | null;
  patterns: string[];
  raw_patterns: string[];
}

/** An endpoint's `event_types` as they are stored. Forwarded bodies go only to patterns that say `raw`. */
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
