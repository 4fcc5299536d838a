import type { EventFacts } from '../kinds/fact.js';

/** About how many characters of metadata some events have. */
export function metadataSize(events: readonly EventFacts[]): number {
  let size = 0;
  for (const { metadata, previous } of events.flatMap(({ facts }) => facts)) {
    for (const members of [metadata, previous?.metadata]) {
      for (const key in members) size += key.length + (members[key]?.length ?? 0);
    }
  }
  return size;
}

export function withoutMetadata(event: EventFacts): EventFacts {
  if (!event.facts.some(({ metadata, previous }) => metadata ?? previous?.metadata)) return event;
  const facts = event.facts.map(({ metadata: _, previous, ...fact }) =>
    previous ? { ...fact, previous: { fields: previous.fields } } : fact,
  );
  return { ...event, facts };
}
