import type { Sql } from '../../platform/database/sql.js';
import { type Changes, COMPARED_FIELDS, differences, UNCOMPARED_FIELDS } from '../kinds/changes.js';
import type { EventFacts } from '../kinds/fact.js';
import { keyText, type Resource, type ResourceKey } from '../kinds/resource.js';
import { LoadedResource } from '../resolve/loaded-resource.js';
import { loadHistories } from './load-histories.js';
import { lockResources } from './sql/lock-resources.js';
import { saveResources } from './sql/save-resources.js';

/** How a stored row differs from the resource as it has been resolved. */
export interface Difference {
  key: ResourceKey;
  stored?: Resource;
  resolved?: Resource;
  changes: Changes;
}

interface OpenResource {
  loaded: LoadedResource;
  stored?: Resource;
  storedBasis: EventFacts[];
}

/** The resources that one transaction works on. They stay locked until it ends. */
export class LockedResources {
  private readonly opened = new Map<string, OpenResource>();

  constructor(private readonly sql: Sql) {}

  /** Locks and loads resources. To avoid deadlocks, call it once for all but the orders, then once for them. */
  async open(keys: readonly ResourceKey[], events: 'basis' | 'all'): Promise<void> {
    const distinct = new Map(keys.map((key) => [keyText(key), key]));
    if (distinct.size === 0) return;
    for (const [text, key] of distinct) {
      this.opened.set(text, { loaded: new LoadedResource(key), storedBasis: [] });
    }

    const list = JSON.stringify([...distinct.values()]);
    for (const row of await this.sql.call(lockResources, list, keys[0]?.kind === 'order')) {
      if (row.removed) {
        this.of(row).removedRevision = row.revision;
        continue;
      }
      if (row.events === null) {
        this.of({ kind: 'order', source: '', id: row.order_id ?? '' }).setMember(row, row);
        continue;
      }
      const opened = this.find(row);
      opened.stored = opened.loaded.resource = row;
      opened.storedBasis = JSON.parse(row.events) as EventFacts[];
      opened.loaded.events = [...opened.storedBasis];
    }
    if (events === 'all') await loadHistories(this.sql, [...distinct.values()], (k) => this.of(k));
  }

  of(key: ResourceKey): LoadedResource {
    return this.find(key).loaded;
  }

  differences(): Difference[] {
    return [...this.opened.values()].flatMap((opened) => differenceOf(opened) ?? []);
  }

  /** Writes the rows that have changed, and those whose basis has gained an event. */
  async save(): Promise<void> {
    const saved: (Resource & { basis: string[] })[] = [];
    const gone: ResourceKey[] = [];
    for (const opened of this.opened.values()) {
      const { loaded, stored, storedBasis } = opened;
      if (!loaded.resource) {
        if (stored) gone.push(loaded.key);
        continue;
      }
      const basis = loaded.events.map(({ seq }) => seq);
      const known = new Set(storedBasis.map(({ seq }) => seq));
      const grown = basis.some((seq) => !known.has(seq));
      const revised = loaded.resource.revision !== stored?.revision;
      if (grown || revised || differenceOf(opened)) saved.push({ basis, ...loaded.resource });
    }
    if (saved.length + gone.length === 0) return;
    await this.sql.call(
      saveResources,
      JSON.stringify(saved),
      gone[0] ? JSON.stringify(gone) : null,
    );
  }

  private find(key: ResourceKey): OpenResource {
    const opened = this.opened.get(keyText(key));
    if (!opened) throw new Error(`${keyText(key)} has not been opened`);
    return opened;
  }
}

function differenceOf({ loaded: { key, resource }, stored }: OpenResource): Difference | undefined {
  const changes = differences(stored, resource, [
    ...COMPARED_FIELDS[key.kind],
    ...UNCOMPARED_FIELDS,
  ]);
  return changes && { key, stored, resolved: resource, changes };
}
