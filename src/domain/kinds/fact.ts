import type { Decimal } from '../../platform/values/decimal.js';
import type { Instant } from '../../platform/values/instant.js';
import type { Role } from './kinds.js';

/** What an event can state. `null` is a statement; an absent field is not. */
export interface Fields {
  status?: string | null;
  provider_status?: string | null;
  customer_id?: string | null;
  amount?: Decimal | null;
  currency?: string | null;
  amount_paid?: Decimal | null;
  /** A running total, not one refund. */
  amount_refunded?: Decimal | null;
  /** Authorized but never captured, and reported by the provider as if it were a refund. */
  amount_released?: Decimal | null;
  /** On a refund, when it was made. */
  paid_at?: Instant | null;
  method?: string | null;
  order_id?: string | null;
  invoice_id?: string | null;
  subscription_id?: string | null;
  payment_status?: string | null;
  current_period_end?: Instant | null;
  cancel_at_period_end?: boolean | null;
  /** The money arrived for good, so a higher `failed` means that it was taken back. */
  settled?: boolean | null;
  /** An invoice that may be the shop's own record of money that a gateway also reports. */
  shop_record?: boolean | null;
  /** The source's `CURRENCY`, used while no event names one. */
  default_currency?: string | null;
  /** Stands in for erased metadata as evidence: equal metadata had equal tags. */
  metadata_tag?: string;
}

/** Each value is canonical JSON text, so that it is compared and copied without being parsed. */
export type Metadata = Record<string, string>;

/** What one event says about one resource, or about one part of it. Stored as JSON. */
export interface Fact {
  part?: { role: Role; id: string };
  version?: Decimal;
  time?: Instant;
  /** The events may be about several attempts, so a status outranks a later time. */
  statusFirst?: true;
  attempts?: number;
  /** The answer to a lookup, which settles a tie between events. */
  fetched?: true;
  fields: Fields;
  metadata?: Metadata;
  /** `metadata` adds to that of lower events instead of replacing it. */
  mergeMetadata?: true;
  /** The values that this event says it replaced. Empty if its sender gives such evidence elsewhere. */
  previous?: { fields: Fields; metadata?: Metadata };
}
