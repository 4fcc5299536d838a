import type { Sql } from '../../platform/database/sql.js';
import { type Changes, COMPARED_FIELDS, differences, UNCOMPARED_FIELDS } from '../kinds/changes.js';
import type { EventFacts } from '../kinds/fact.js';
import { keyText, type Resource, type ResourceKey } from '../kinds/resource.js';
import { LoadedResource } from '../resolve/loaded-resource.js';
import { loadHistories } from './load-histories.js';
import { lockResources } from './sql/lock-resources.js';
import { saveResources } from './sql/save-resources.js';

/** How a stored row differs from what its ledger now holds. */
export interface Difference {
  key: ResourceKey;
  stored?: Resource;
  resolved?: Resource;
  changes: Changes;
}

interface Opened {
  ledger: LoadedResource;
  stored?: Resource;
  storedBasis: EventFacts[];
}

/** The resources that one transaction works on. They stay locked until it ends. */
export class LockedResources {
  private readonly opened = new Map<string, Opened>();

  constructor(private readonly sql: Sql) {}

  /** Call it once for the other kinds and then once for the orders: that is the order of locks. */
  async open(keys: readonly ResourceKey[], events: 'basis' | 'all'): Promise<void> {
    const distinct = new Map(keys.map((key) => [keyText(key), key]));
    if (distinct.size === 0) return;
    for (const [text, key] of distinct) {
      this.opened.set(text, { ledger: new LoadedResource(key), storedBasis: [] });
    }

    const list = JSON.stringify([...distinct.values()]);
    for (const row of await this.sql.call(lockResources, list, keys[0]?.kind === 'order')) {
      if (row.removed) {
        this.of(row).removedRevision = row.revision;
        continue;
      }
      if (row.events === null) {
        this.of({ kind: 'order', source: '', id: row.order_id ?? '' }).track(row, row);
        continue;
      }
      const opened = this.find(row);
      opened.stored = opened.ledger.resource = row;
      opened.storedBasis = JSON.parse(row.events) as EventFacts[];
      opened.ledger.events = [...opened.storedBasis];
    }
    if (events === 'all') await loadHistories(this.sql, [...distinct.values()], (k) => this.of(k));
  }

  of(key: ResourceKey): LoadedResource {
    return this.find(key).ledger;
  }

  differences(): Difference[] {
    return [...this.opened.values()].flatMap((opened) => differenceOf(opened) ?? []);
  }

  /** Writes the rows that differ, or whose basis lacks an event that matters. */
  async save(): Promise<void> {
    const saved: (Resource & { basis: string[] })[] = [];
    const gone: ResourceKey[] = [];
    for (const opened of this.opened.values()) {
      const { ledger, stored, storedBasis } = opened;
      if (!ledger.resource) {
        if (stored) gone.push(ledger.key);
        continue;
      }
      const basis = ledger.events.map(({ seq }) => seq);
      const known = new Set(storedBasis.map(({ seq }) => seq));
      const grown = basis.some((seq) => !known.has(seq));
      const revised = ledger.resource.revision !== stored?.revision;
      if (grown || revised || differenceOf(opened)) saved.push({ basis, ...ledger.resource });
    }
    if (saved.length + gone.length === 0) return;
    await this.sql.call(
      saveResources,
      JSON.stringify(saved),
      gone[0] ? JSON.stringify(gone) : null,
    );
  }

  private find(key: ResourceKey): Opened {
    const opened = this.opened.get(keyText(key));
    if (!opened) throw new Error(`${keyText(key)} has not been opened`);
    return opened;
  }
}

function differenceOf({ ledger: { key, resource }, stored }: Opened): Difference | undefined {
  const changes = differences(stored, resource, [
    ...COMPARED_FIELDS[key.kind],
    ...UNCOMPARED_FIELDS,
  ]);
  return changes && { key, stored, resolved: resource, changes };
}
