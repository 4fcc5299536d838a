import type { Instant } from '../../platform/values/instant.js';
import { type Changes, COMPARED_FIELDS, differences } from '../kinds/changes.js';
import type { EventFacts } from '../kinds/fact.js';
import { keyText, type Resource, type ResourceKey } from '../kinds/resource.js';
import { resolve } from './resolve.js';

/** What resolving a resource again did to it. */
export interface Transition {
  before?: Resource;
  /** Absent if the resource no longer exists, as no event is about it and no member names it. */
  after?: Resource;
  /** Absent if nothing that users see has changed. */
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

  /** For an order: adds or updates a payment or invoice, or removes it if it names another order now. */
  setMember(key: ResourceKey, member: Resource | undefined): void {
    if (member?.order_id === this.key.id) this.members.set(keyText(key), member);
    else this.members.delete(keyText(key));
  }

  /** Resolves again, with one more event if there is one. */
  resolveAgain(now: Instant, event?: EventFacts): Transition {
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
