import { keyText, type ResourceKey, resourceKey } from '../../domain/kinds/resource.js';
import type { Database } from '../../platform/database/database.js';
import { chunksOf } from '../../platform/values/chunks.js';
import type { Source } from '../../providers/source.js';
import { bodyNamesTarget, type ErasureTarget, searchTermsFor } from './erasure-target.js';
import { findMentions, HAS_NO_STATE, type Mention } from './sql/find-mentions.js';

/** Everything that an erasure covers. */
export interface ErasureScope {
  /** The target's resources. Every event about them is erased. */
  resources: ResourceKey[];
  /** `resources`, plus other owners' resources that have an event that names the target. */
  affected: ResourceKey[];
  /**
   * The events that are not erased yet. Those that name the target come last: the others are found
   * through them, so an interrupted erasure needs them to find the rest again.
   */
  events: string[];
}

interface Row extends ResourceKey {
  customer_id: string | null;
  order_id: string | null;
}

const ROWS = 'SELECT kind, source, id, customer_id, order_id FROM tangguh.resources';
const KEYS = 'jsonb_to_recordset($1) AS k(kind text, source text, id text)';
const ROWS_OF = `${ROWS} JOIN ${KEYS} USING (id, kind, source)`;
/**
 * The events about the given resources that are not erased yet, projected or not. For an order,
 * that includes the events with no state that name it.
 */
const EVENTS_OF = `
  WITH wanted AS (SELECT * FROM ${KEYS})
  SELECT seq FROM (
    SELECT seq FROM wanted k, LATERAL (
      SELECT seq FROM tangguh.outcomes o
      WHERE (o.resource_id, o.kind) = (k.id, k.kind) AND k.source IN (o.source, '')
      UNION ALL
      SELECT seq FROM tangguh.outcomes WHERE k.kind = 'order' AND order_id = k.id AND ${HAS_NO_STATE}
    ) projected
    UNION ALL
    SELECT seq FROM tangguh.work
    WHERE seq > 0 AND ((kind, CASE kind WHEN 'order' THEN '' ELSE source END, resource_id) IN (TABLE wanted)
       OR (${HAS_NO_STATE} AND order_id IN (SELECT id FROM wanted WHERE kind = 'order')))
  ) s WHERE NOT (SELECT erased FROM tangguh.events e WHERE e.seq = s.seq)`;
const UNERASED = 'SELECT seq FROM tangguh.events WHERE seq = ANY ($1) AND NOT erased';
const MAX_KEYS = 200;

/** Finds the data held about a target. A resource that now names another owner is left alone. */
export class ScopeFinder {
  constructor(
    private readonly database: Database,
    private readonly sources: ReadonlyMap<string, Source>,
    private readonly target: ErasureTarget,
  ) {}

  async find(): Promise<ErasureScope> {
    const { field, id } = this.target;
    const mentions = await this.mentions();
    const mentioned = mentions.flatMap(({ kind, source, resource_id }) =>
      kind && resource_id !== null ? resourceKey(kind, source, resource_id) : [],
    );
    const found = await this.withoutOtherOwners(mentioned);
    if (field === 'order_id') found.push(...(await this.withoutOtherOwners([orderKey(id)])));
    const related = field === 'customer_id' ? await this.relatedThroughOrders(found) : [];
    const resources = distinct([...found, ...related]);

    const mentioning = new Set<string>();
    for (const seqs of chunksOf(mentions, MAX_KEYS)) {
      const rows = await this.database.query<Pick<Mention, 'seq'>>(UNERASED, [seqs.map(seqOf)]);
      for (const { seq } of rows) mentioning.add(seq);
    }
    const others = new Set(
      (await this.query<Pick<Mention, 'seq'>>(EVENTS_OF, resources)).map(seqOf),
    );
    const events = [...[...others].filter((seq) => !mentioning.has(seq)), ...mentioning];
    return { resources, affected: distinct([...resources, ...mentioned]), events };
  }

  /**
   * Scans the whole log in small steps, because no index covers the bodies of events with no facts.
   */
  private async mentions(): Promise<Mention[]> {
    const { target, sources } = this;
    const terms = searchTermsFor(target, sources.values());
    const mentions: Mention[] = [];
    for (let after: string | undefined = '0'; after;) {
      const rows: Mention[] = await this.database.call(
        findMentions,
        after,
        target.field,
        target.id,
        terms,
      );
      after = rows.pop()?.seq;
      for (const { body, ...row } of rows) {
        const named =
          body && bodyNamesTarget({ body, type: row.type }, target, sources.get(row.source));
        if (row.certain || named) mentions.push({ ...row, body: null });
      }
    }
    return mentions;
  }

  /**
   * Finds the orders that a customer placed or paid for, and those orders' payments and invoices.
   */
  private async relatedThroughOrders(found: Row[]): Promise<Row[]> {
    const orders = await this.withoutOtherOwners(
      found.flatMap((row) =>
        row.kind === 'order' ? row : row.order_id ? orderKey(row.order_id) : [],
      ),
    );
    // A payment on the customer's own order may have another customer id. That is the gateway's id
    // for the same person, so the payment is included.
    const own = new Set(orders.flatMap(({ id, customer_id }) => (customer_id ? id : [])));
    const members = await this.query<Row>(
      `${ROWS} WHERE order_id = ANY (ARRAY(SELECT id FROM ${KEYS}))`,
      orders,
    );
    return [...orders, ...members.filter((row) => !row.customer_id || own.has(row.order_id ?? ''))];
  }

  /** Drops the resources that name another owner. One with no row or no owner is kept. */
  private async withoutOtherOwners(keys: ResourceKey[]): Promise<Row[]> {
    const { field, id } = this.target;
    const wanted = distinct(keys);
    const rows = new Map((await this.query<Row>(ROWS_OF, wanted)).map((r) => [keyText(r), r]));
    const ownerOf = (row: Row): string | null =>
      field === 'order_id' && row.kind === 'order' ? row.id : row[field];
    return wanted
      .map((key) => rows.get(keyText(key)) ?? { ...key, customer_id: null, order_id: null })
      .filter((row) => (ownerOf(row) ?? id) === id);
  }

  private async query<Found>(text: string, keys: ResourceKey[]): Promise<Found[]> {
    const found: Found[][] = [];
    for (const chunk of chunksOf(keys, MAX_KEYS)) {
      found.push(await this.database.query<Found>(text, [JSON.stringify(chunk)]));
    }
    return found.flat();
  }
}

const orderKey = (id: string): ResourceKey => resourceKey('order', '', id);
const seqOf = ({ seq }: { seq: string }): string => seq;

function distinct(keys: ResourceKey[]): ResourceKey[] {
  const byText = keys.map(({ kind, source, id }): [string, ResourceKey] => [
    keyText({ kind, source, id }),
    { kind, source, id },
  ]);
  return [...new Map(byText).values()];
}
