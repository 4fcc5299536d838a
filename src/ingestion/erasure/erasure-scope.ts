import { keyText, type ResourceKey } from '../../domain/kinds/resource.js';
import type { Sql } from '../../platform/database/sql.js';
import { chunksOf } from '../../platform/values/chunks.js';
import {
  type Mentioning,
  type Mentions,
  type Name,
  nameText,
  resourceOfEvent,
} from './mentions.js';
import { type Owners, type OwnersRow, readOwners } from './sql/read-owners.js';

export type { Owners };

const MAX_KEYS = 1000;

/** The customer or order to erase: the resource field that holds its id, and that id. */
export interface ErasureTarget {
  field: keyof Owners;
  id: string;
}

/** How much of a resource an erasure covers. */
export const REACH = {
  /** Some of its events. It may be someone else's. */
  someEvents: 0,
  allEvents: 1,
  /** It is the target's own order, so its payments and invoices go whichever customer they name. */
  allMembers: 2,
} as const;
export type Reach = (typeof REACH)[keyof typeof REACH];

export interface ScopeEntry extends ResourceKey {
  reach: Reach;
}

/** The stored customer and order of those of `keys` that have a row, by key. */
export async function storedOwners(
  sql: Sql,
  keys: readonly ResourceKey[],
): Promise<Map<string, OwnersRow>> {
  const owners = new Map<string, OwnersRow>();
  for (const chunk of chunksOf(keys, MAX_KEYS)) {
    for (const row of await sql.call(readOwners, JSON.stringify(chunk))) {
      owners.set(keyText(row), row);
    }
  }
  return owners;
}

/** What one erasure covers. It decides for stored events and for those that are about to be stored. */
export class ErasureScope {
  readonly subject: Name;
  /** The keys of resources that are someone else's, even if no row says so yet. */
  readonly strangers = new Set<string>();
  private readonly byKey = new Map<string, ScopeEntry>();

  constructor(readonly target: ErasureTarget) {
    const kind = target.field === 'order_id' ? 'order' : 'customer';
    this.subject = { kind, source: '', id: target.id };
  }

  get entries(): ScopeEntry[] {
    return [...this.byKey.values()];
  }

  /** The resources of which every event goes. */
  get covered(): ScopeEntry[] {
    return this.entries.filter(({ reach }) => reach >= REACH.allEvents);
  }

  /** Returns whether that is news. */
  add({ kind, source, id }: ResourceKey, reach: Reach): boolean {
    const entry = { kind, source, id, reach };
    if ((this.reachOf(entry) ?? -1) >= reach) return false;
    this.byKey.set(keyText(entry), entry);
    return true;
  }

  reachOf(name: Name): Reach | undefined {
    return this.byKey.get(nameText(name))?.reach;
  }

  reachOfOrder(id: string | null): Reach | undefined {
    return id === null ? undefined : this.reachOf({ kind: 'order', source: '', id });
  }

  isSubject({ kind, id }: Name): boolean {
    return kind === this.subject.kind && id === this.subject.id;
  }

  /** Whether a resource with these owners is the target's for certain. */
  owns(owners: Owners): boolean {
    const { field, id } = this.target;
    return owners[field] === id || this.reachOfOrder(owners.order_id) === REACH.allMembers;
  }

  belongsToStranger(key: ResourceKey, owners: Owners | undefined): boolean {
    const { field, id } = this.target;
    const owner = field === 'order_id' && key.kind === 'order' ? key.id : owners?.[field];
    return (owner ?? id) !== id;
  }

  /** Whether it covers an event whatever that event's facts and body say. */
  isAbout(event: Omit<Mentioning, 'type' | 'facts' | 'body'>): boolean {
    const key = resourceOfEvent(event);
    return (key && this.has(key)) || this.owns({ customer_id: null, order_id: event.order_id });
  }

  /** Picks the items that it covers. */
  async select<Item extends { mentions: Mentions }>(
    sql: Sql,
    items: readonly Item[],
  ): Promise<Item[]> {
    // A row can only speak against an item, so few need to be read.
    const likely = items.filter(({ mentions }) => this.covers(mentions, new Map()));
    const keys = likely.flatMap(({ mentions: { about, guesses } }) => about ?? orderAmong(guesses));
    const rows = await storedOwners(sql, keys);
    return likely.filter(({ mentions }) => this.covers(mentions, rows));
  }

  private covers(mentions: Mentions, rows: ReadonlyMap<string, Owners>): boolean {
    const { about, named, guesses } = mentions;
    if ((about && this.has(about)) || this.owns(mentions)) return true;
    const owners = named.filter(({ kind, certain }) => certain && kind === this.subject.kind);
    if (owners.some((name) => this.isSubject(name))) return true;
    if (about && this.strangers.has(keyText(about))) return false;
    const row = about && rows.get(keyText(about));
    if (about && [mentions, row].some((one) => this.belongsToStranger(about, one))) return false;

    const namesStranger = owners.length > 0;
    const hasOrder = about && (about.kind === 'order' || mentions.order_id || row?.order_id);
    const counts = (name: Mentions['named'][number]): boolean => {
      if (name.kind !== 'order') return true;
      // Where a resource's order is known, a member such as `reference_id` has some other use.
      if (hasOrder && !name.certain) return false;
      // An order that names no customer may have been paid by several, each with events of their own.
      return !(namesStranger && this.reachOf(name) === REACH.allEvents);
    };
    if (named.some((name) => this.has(name) && counts(name))) return true;
    // What says whose it is needs no guess at its own id.
    if (namesStranger || named.some(({ kind, certain }) => certain && kind === 'order'))
      return false;

    // An id that is an order's is not also taken for a payment's or a customer's.
    const orders = orderAmong(guesses).filter((key) => rows.has(keyText(key)));
    return (orders.length > 0 ? orders : guesses).some((name) => this.has(name));
  }

  private has(name: Name): boolean {
    return this.isSubject(name) || (this.reachOf(name) ?? -1) >= REACH.allEvents;
  }
}

function orderAmong(names: readonly Name[]): ResourceKey[] {
  return names.filter((name): name is ResourceKey => name.kind === 'order');
}
