import { Injectable } from '@nestjs/common';
import { DefaultMode } from '../../../ingestion/sources/default-mode.js';
import { Database } from '../../../platform/database/database.js';
import { Clock } from '../../../platform/scheduling/clock.js';
import { Refusal } from '../../../platform/values/refusal.js';
import { type Item, readItems } from '../../kinds/items.js';
import { UpgradeStatus } from '../../projection/upgrade-status.js';
import {
  type Entitlement,
  type Entitlements,
  type EntitlementsQuery,
  ENTITLING_STATUSES,
} from './entitlement.dto.js';

const UNKNOWN_ITEM: Item = { product_id: null, price_id: null, lookup_key: null, quantity: null };

type Row = Omit<Entitlement, keyof Item> & { items: string | null };

/** OFFSET 0 keeps the planner from the index on `status`, which holds everyone's subscriptions. */
const inForce = (owner: 'user_id' | 'customer_id'): string => `
  SELECT source, id AS subscription_id, status, items, coalesce(cancel_at, current_period_end) AS until
  FROM (SELECT * FROM tangguh.resources WHERE ${owner} = $1 AND kind = 'subscription' OFFSET 0) r
  WHERE status = ANY ($2) AND (cancel_at IS NULL OR cancel_at > $3) AND $4 IN (mode, 'all')
    AND ($5::text IS NULL OR customer_id = $5)
  ORDER BY source, id`;

/** Says what a user or a customer may use now. */
@Injectable()
export class EntitlementsService {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly defaultMode: DefaultMode,
    private readonly upgrade: UpgradeStatus,
  ) {}

  async read({ user_id, customer_id, mode }: EntitlementsQuery): Promise<Entitlements> {
    const id = user_id ?? customer_id;
    if (!id) throw new Refusal('invalid_parameter', 'user_id or customer_id is required');
    const complete = await this.upgrade.isComplete();
    const rows = await this.database.query<Row>(inForce(user_id ? 'user_id' : 'customer_id'), [
      id,
      ENTITLING_STATUSES,
      this.clock.iso(),
      await this.defaultMode.resolve(mode),
      customer_id ?? null,
    ]);
    return { data: rows.flatMap(entitlementsOf), complete };
  }
}

function entitlementsOf({ items, until, ...subscription }: Row): Entitlement[] {
  const known = readItems(items) ?? [];
  return (known.length > 0 ? known : [UNKNOWN_ITEM]).map((item) => ({
    ...subscription,
    ...item,
    until,
  }));
}
