import { hash } from 'node:crypto';
import { padAmount } from '../../../platform/values/currency.js';
import type { Decimal } from '../../../platform/values/decimal.js';
import type { Instant } from '../../../platform/values/instant.js';
import type { Mode } from '../../kinds/mode.js';
import { MOVEMENT_TYPES, type StoredMovement } from '../../kinds/movement.js';
import { keyText, type ResourceKey, type State } from '../../kinds/resource.js';
import type { Entry } from './steps.js';

/** All that an order needs to know of the money of one payment or invoice. It is stored as JSON. */
export interface Share {
  /** Its movements. */
  entries?: Entry[];
  /** What a shop's own invoice says. The order makes movements of what no gateway accounts for. */
  claims?: Entry[];
  /** A discount, and its undoing. The order makes credits of them, up to what its amount lacks. */
  discounts?: Entry[];
  /** What it asked for and when it got its money, if it got any or was paid at zero. */
  price?: { amount: Decimal; at: Instant };
  /** It is a gateway's, and has held money at some time. */
  everCaptured?: true;
  inDispute?: true;
  /** It is an invoice with money from payments that are not linked yet, and were made in this time. */
  awaitsLinks?: { from: Instant; until?: Instant };
  refundedInFull?: true;
  renewal?: true;
  /** It bills a subscription, but its sender does not say whether it is a renewal. */
  billing?: { subscription: string; invoice: string; at: Instant };
}

/** All that an order and the movements need of a payment's or an invoice's state. */
export const MEMBER_FIELDS = [
  'status',
  'currency',
  'mode',
  'order_id',
  'invoice_id',
  'customer_id',
  'amount_paid',
  'paid_at',
  'updated_at',
  'last_event_id',
  'share',
] as const;

/** A payment or an invoice. */
export type Member = ResourceKey & Pick<State, (typeof MEMBER_FIELDS)[number]>;

export function shareOf({ share }: Pick<State, 'share'>): Share {
  return share ? (JSON.parse(share) as Share) : {};
}

export function movementsOf(member: Member): StoredMovement[] {
  return (shareOf(member).entries ?? []).map((entry) => movementOf(entry, member));
}

/** Makes a movement of an entry of `owner`. `byOrder` is the id of the order, if that is what makes it. */
export function movementOf(entry: Entry, owner: Member, byOrder?: string): StoredMovement {
  const { kind, source, id, currency } = owner;
  return {
    id: movementId(entry, [keyText(owner), byOrder]),
    type: entry.type,
    amount: padAmount(entry.amount, currency),
    currency,
    occurred_at: entry.at,
    source,
    mode: owner.mode as Mode,
    order_id: byOrder ?? owner.order_id,
    payment_id: kind === 'payment' ? id : null,
    invoice_id: kind === 'invoice' ? id : owner.invoice_id,
    customer_id: owner.customer_id,
    event_seq: entry.seq,
    maker: byOrder ?? null,
  };
}

/** A UUID. Its first digit is the type, so that a payment sorts before a refund of the same instant. */
function movementId({ type, key }: Entry, owner: unknown[]): string {
  const hex = MOVEMENT_TYPES.indexOf(type) + hash('sha256', JSON.stringify([...owner, key]));
  const groups = [
    hex.slice(0, 8),
    hex.slice(8, 12),
    `8${hex.slice(13, 16)}`,
    `8${hex.slice(17, 20)}`,
  ];
  return `${groups.join('-')}-${hex.slice(20, 32)}`;
}
