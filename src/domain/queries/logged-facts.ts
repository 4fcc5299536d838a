import type { EventFacts, Fact } from '../kinds/fact.js';
import type { Kind } from '../kinds/kinds.js';
import { keyText, type ResourceKey, resourceKey } from '../kinds/resource.js';

/** The facts of a projected event, with the resource they are about. */
export interface LoggedFacts extends EventFacts {
  kind: Kind;
  resource_id: string;
}

/** A row of `outcomes`, whose facts are still text. */
export type Unparsed<Event extends LoggedFacts> = Omit<Event, 'facts'> & { facts: string };

export function parseFacts<Event extends LoggedFacts>(row: Unparsed<Event>): Event {
  return { ...row, facts: JSON.parse(row.facts) as Fact[] } as Event;
}

export function byResource<Event extends LoggedFacts>(
  events: readonly Event[],
): { key: ResourceKey; events: Event[] }[] {
  const groups = new Map<string, { key: ResourceKey; events: Event[] }>();
  for (const event of events) {
    const key = resourceKey(event.kind, event.source, event.resource_id);
    const group = groups.get(keyText(key)) ?? { key, events: [] };
    group.events.push(event);
    groups.set(keyText(key), group);
  }
  return [...groups.values()];
}
