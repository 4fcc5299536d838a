import { keyText, type ResourceKey, resourceKey } from '../../domain/kinds/resource.js';
import type { Database } from '../../platform/database/database.js';
import { chunksOf } from '../../platform/values/chunks.js';
import type { Source } from '../../providers/source.js';
import { findMentions, type Mention } from './sql/find-mentions.js';
import { names, needlesFor, type Subject } from './subject.js';

/** All that an erasure covers. */
export interface Scope {
  /** Every event about these goes. */
  resources: ResourceKey[];
  /** These, and the resources of others that once named the subject. */
  touched: ResourceKey[];
  /** Those not erased yet. The ones that led to the others are last, for a second try to find. */
  events: string[];
}

interface Row extends ResourceKey {
  customer_id: string | null;
  order_id: string | null;
}

const ROWS = 'SELECT kind, source, id, customer_id, order_id FROM tangguh.resources';
const KEYS = 'jsonb_to_recordset($1) AS k(kind text, source text, id text)';
const ROWS_OF = `${ROWS} JOIN ${KEYS} USING (id, kind, source)`;
/** An event of an order is about it, or names it and gave no facts. */
const EVENTS_OF = `
  WITH wanted AS (SELECT * FROM ${KEYS})
  SELECT seq FROM (
    SELECT seq FROM wanted k, LATERAL (
      SELECT seq FROM tangguh.outcomes o
      WHERE (o.resource_id, o.kind) = (k.id, k.kind) AND k.source IN (o.source, '')
      UNION ALL
      SELECT seq FROM tangguh.outcomes WHERE k.kind = 'order' AND order_id = k.id AND facts IS NULL
    ) projected
    UNION ALL
    SELECT seq FROM tangguh.work
    WHERE seq > 0 AND ((kind, CASE kind WHEN 'order' THEN '' ELSE source END, resource_id) IN (TABLE wanted)
       OR (facts IS NULL AND order_id IN (SELECT id FROM wanted WHERE kind = 'order')))
  ) s WHERE NOT (SELECT erased FROM tangguh.events e WHERE e.seq = s.seq)`;
const UNERASED = 'SELECT seq FROM tangguh.events WHERE seq = ANY ($1) AND NOT erased';
const MAX_KEYS = 200;

/** Finds what is held of a subject. Whatever names someone else instead is theirs, and is left. */
export class ScopeFinder {
  constructor(
    private readonly database: Database,
    private readonly sources: ReadonlyMap<string, Source>,
    private readonly subject: Subject,
  ) {}

  async find(): Promise<Scope> {
    const { field, id } = this.subject;
    const mentions = await this.mentions();
    const mentioned = mentions.flatMap(({ kind, source, resource_id }) =>
      kind && resource_id !== null ? resourceKey(kind, source, resource_id) : [],
    );
    const found = await this.unlessAnothers(mentioned);
    if (field === 'order_id') found.push(...(await this.unlessAnothers([orderKey(id)])));
    const related = field === 'customer_id' ? await this.aroundOrders(found) : [];
    const resources = distinct([...found, ...related]);

    const leads = new Set<string>();
    for (const seqs of chunksOf(mentions, MAX_KEYS)) {
      const rows = await this.database.query<Pick<Mention, 'seq'>>(UNERASED, [seqs.map(seqOf)]);
      for (const { seq } of rows) leads.add(seq);
    }
    const others = new Set(
      (await this.query<Pick<Mention, 'seq'>>(EVENTS_OF, resources)).map(seqOf),
    );
    const events = [...[...others].filter((seq) => !leads.has(seq)), ...leads];
    return { resources, touched: distinct([...resources, ...mentioned]), events };
  }

  /** No index can say what an unread body holds, so this reads the whole log, in small steps. */
  private async mentions(): Promise<Mention[]> {
    const { subject, sources } = this;
    const needles = needlesFor(subject, sources.values());
    const mentions: Mention[] = [];
    for (let after: string | undefined = '0'; after;) {
      const rows: Mention[] = await this.database.call(
        findMentions,
        after,
        subject.field,
        subject.id,
        needles,
      );
      after = rows.pop()?.seq;
      for (const { body, ...row } of rows) {
        const named = body && names({ body, type: row.type }, subject, sources.get(row.source));
        if (row.certain || named) mentions.push({ ...row, body: null });
      }
    }
    return mentions;
  }

  /** The orders that a customer has or has paid, and the other payments and invoices of those. */
  private async aroundOrders(found: Row[]): Promise<Row[]> {
    const orders = await this.unlessAnothers(
      found.flatMap((row) =>
        row.kind === 'order' ? row : row.order_id ? orderKey(row.order_id) : [],
      ),
    );
    // On the customer's own order, another customer id is the gateway's name for the same person.
    const own = new Set(orders.flatMap(({ id, customer_id }) => (customer_id ? id : [])));
    const members = await this.query<Row>(
      `${ROWS} WHERE order_id = ANY (ARRAY(SELECT id FROM ${KEYS}))`,
      orders,
    );
    return [...orders, ...members.filter((row) => !row.customer_id || own.has(row.order_id ?? ''))];
  }

  /** A resource that has no row names nobody. */
  private async unlessAnothers(keys: ResourceKey[]): Promise<Row[]> {
    const { field, id } = this.subject;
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
