import { type Changes, COMPARED_FIELDS, differences } from '../kinds/changes.js';
import type { EventFacts } from '../kinds/fact.js';
import type { Resource, ResourceKey, State } from '../kinds/resource.js';
import { metadataSize } from '../resolve/metadata-size.js';
import { type Resolution, resolve } from '../resolve/resolve.js';
import { UNSTAMPED } from './stamps.js';

/**
 * Events can add to a resource's metadata without end. Past this limit, one that adds more is refused unless
 * it is small, so that the resource still fits in memory and its money is still counted.
 */
const MAX_METADATA = 16 * 2 ** 20;
const SMALL_METADATA = 2 ** 10;

/** What a new state did to a resource. */
export interface Transition {
  loaded: LoadedResource;
  before?: Resource;
  /** Absent if the resource no longer exists, as no event is about it and no member names it. */
  after?: Resource;
  /** Absent if nothing that users see has changed. */
  changes?: Changes;
}

/** One resource in memory: its row as it was read, and what the transaction has made of it since. */
export class LoadedResource {
  stored?: Resource;
  /** The `seq` of each event in the stored basis. */
  storedBasis: readonly string[] = [];
  /** The revision of a row that was deleted, from which a new row counts on. */
  removedRevision = 0;
  /** The events that were read for it: its stored basis, or its whole history. */
  events: EventFacts[] = [];
  resource?: Resource;
  private first?: Resolution;
  private last?: Resolution;

  constructor(readonly key: ResourceKey) {}

  /** What the events that were read make of it. */
  get ownAtFirst(): Resolution {
    return (this.first ??= resolve(this.key.kind, this.events));
  }

  /** The same, with the events that have been added. */
  get own(): Resolution {
    return this.last ?? this.ownAtFirst;
  }

  /** The events that the next ones are resolved with. */
  get basis(): readonly EventFacts[] {
    return this.last?.basis ?? this.events;
  }

  add(events: readonly EventFacts[]): Resolution {
    if (events.length === 0) return this.own;
    const own = resolve(this.key.kind, [...this.basis, ...events]);
    if (
      metadataSize(events) > SMALL_METADATA &&
      metadataSize(own.basis) > Math.max(MAX_METADATA, metadataSize(this.basis))
    ) {
      throw new Error(
        `the ${this.key.kind} would have over ${MAX_METADATA / 2 ** 20} MiB of metadata`,
      );
    }
    return (this.last = own);
  }

  become(state: State | undefined): Transition {
    const { kind, source, id } = this.key;
    const before = this.resource;
    const changes =
      differences(before, state, COMPARED_FIELDS[kind]) ?? (!before === !state ? undefined : {});

    if (before && !state) this.removedRevision = before.revision;
    this.resource = state && {
      ...state,
      kind,
      source,
      id,
      revision: (before?.revision ?? this.removedRevision) + (changes ? 1 : 0),
      changed_at: before && !changes ? before.changed_at : UNSTAMPED,
      unannounced: before?.unannounced ?? null,
      covered_before_upgrade: before?.covered_before_upgrade ?? null,
    };
    return { loaded: this, before, after: this.resource, changes };
  }
}
