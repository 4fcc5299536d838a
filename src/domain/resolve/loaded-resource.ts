import type { Instant } from '../../platform/values/instant.js';
import { type Changes, COMPARED_FIELDS, differences } from '../kinds/changes.js';
import type { EventFacts } from '../kinds/fact.js';
import { keyText, type Resource, type ResourceKey } from '../kinds/resource.js';
import { resolve } from './resolve.js';

/** What one step did to a resource. */
export interface Step {
  before?: Resource;
  /** Absent when nothing tells of the resource any longer. */
  after?: Resource;
  /** Absent when the step is no change. */
  changes?: Changes;
  /** The events that are not older than the state. */
  newest: EventFacts[];
}

/** One resource in memory, with the events and members it follows from. */
export class LoadedResource {
  /** The revision of a row that was deleted, from which a new row counts on. */
  removedRevision = 0;
  private readonly members = new Map<string, Resource>();

  constructor(
    readonly key: ResourceKey,
    public resource?: Resource,
    public events: EventFacts[] = [],
  ) {}

  /** For an order: notes that a payment or invoice now is `member`, which may name another order. */
  track(key: ResourceKey, member: Resource | undefined): void {
    if (member?.order_id === this.key.id) this.members.set(keyText(key), member);
    else this.members.delete(keyText(key));
  }

  /** Resolves again, with one more event if there is one. */
  settle(now: Instant, event?: EventFacts): Step {
    if (event) this.events.push(event);
    const { kind, source, id } = this.key;
    const { state, basis, newest } = resolve(kind, this.events, [...this.members.values()]);
    const before = this.resource;
    const changes =
      differences(before, state, COMPARED_FIELDS[kind]) ?? (!before === !state ? undefined : {});

    if (before && !state) this.removedRevision = before.revision;
    this.events = basis;
    this.resource = state && {
      kind,
      source,
      id,
      revision: (before?.revision ?? this.removedRevision) + (changes ? 1 : 0),
      changed_at: before && !changes ? before.changed_at : now,
      ...state,
    };
    return { before, after: this.resource, changes, newest };
  }
}
