import { currencyDigits } from '../../platform/values/currency.js';
import { type Decimal, pad } from '../../platform/values/decimal.js';
import { compareInstants, type Instant, toMicroseconds } from '../../platform/values/instant.js';
import { compareText } from '../../platform/values/text.js';
import type { Fields } from '../kinds/fact.js';
import { type Kind, ROLES } from '../kinds/kinds.js';
import type { EventFacts, Resource, State } from '../kinds/resource.js';
import { rollUp } from './order.js';
import { type Part, resolvePart } from './part.js';
import { addUpPayment } from './payment.js';
import { refundedOf } from './refunds.js';
import { compareIdentities, entriesByPart, type Entry } from './sort-key.js';

export interface Resolution {
  /** Absent when nothing tells of the resource. */
  state?: State;
  /** The events that are not older than the state. */
  newest: EventFacts[];
  /** The events that can still matter. Resolving them with any later ones equals resolving all. */
  basis: EventFacts[];
}

/**
 * The state of one resource as a function of the set of its events, never of their order or number.
 * An order also takes its members: the payments and invoices that name it.
 */
export function resolve(
  kind: Kind,
  events: readonly EventFacts[],
  members: readonly Resource[] = [],
): Resolution {
  const parts: Part[] = [];
  for (const entries of entriesByPart(kind, events).values())
    parts.push(resolvePart(kind, entries));
  if (parts.length === 0 && members.length === 0) return { newest: [], basis: [] };
  parts.sort(byAuthority);

  let fields = describe(parts);
  if (kind === 'payment') fields = { ...fields, ...addUpPayment(parts, fields) };
  if (kind === 'invoice' && parts.some(({ role }) => role === 'refund')) {
    fields = { ...fields, amount_refunded: refundedOf(parts, []) };
  }
  let state = stateOf(fields, parts);
  if (kind === 'order') state = rollUp(state, members);

  const digits = currencyDigits(state.currency ?? '') ?? 0;
  const padded = (value: Decimal | null): Decimal | null => value && pad(value, digits);
  state.amount = padded(state.amount);
  state.amount_paid = padded(state.amount_paid);
  state.amount_refunded = padded(state.amount_refunded);

  const newest: EventFacts[] = [];
  const basis = new Set<EventFacts>();
  for (const part of parts) {
    for (const event of part.newest) newest.push(event);
    for (const event of part.basis) basis.add(event);
  }
  return { state, newest, basis: [...basis] };
}

/** The resource's own part, then its charges, then its sessions. */
function byAuthority(a: Part, b: Part): number {
  const rank = ({ role }: Part): number => (role ? ROLES.indexOf(role) : -1);
  return rank(a) - rank(b) || compareText(a.top.fact.part?.id, b.top.fact.part?.id);
}

/** Each field from the first part that has a value. A refund's status and amount are its own. */
function describe(parts: readonly Part[]): Fields {
  if (parts.length === 1 && parts[0] && !parts[0].role) return parts[0].fields;
  const described: Record<string, unknown> = {};
  for (const { role, fields } of parts) {
    const { currency, default_currency } = fields;
    const lent = role === 'refund' || role === 'dispute' ? { currency, default_currency } : fields;
    for (const [name, value] of Object.entries(lent)) described[name] ??= value;
  }
  return described;
}

function stateOf(fields: Fields, parts: readonly Part[]): State {
  let top: Entry | undefined;
  for (const { top: rival } of parts) {
    if (
      !top ||
      (compareInstants(rival.fact.time, top.fact.time) || compareIdentities(rival, top)) > 0
    ) {
      top = rival;
    }
  }
  const time = (value?: Instant | null): Instant | null => (value ? toMicroseconds(value) : null);
  return {
    status: fields.status ?? null,
    provider_status: fields.provider_status ?? null,
    customer_id: fields.customer_id ?? null,
    amount: fields.amount ?? null,
    currency: fields.currency ?? fields.default_currency ?? null,
    amount_paid: fields.amount_paid ?? null,
    amount_refunded: fields.amount_refunded ?? null,
    paid_at: time(fields.paid_at),
    method: fields.method ?? null,
    order_id: fields.order_id ?? null,
    invoice_id: fields.invoice_id ?? null,
    subscription_id: fields.subscription_id ?? null,
    payment_status: fields.payment_status ?? null,
    attention: null,
    current_period_end: time(fields.current_period_end),
    cancel_at_period_end: fields.cancel_at_period_end ?? null,
    shop_record: fields.shop_record ?? null,
    metadata: metadataText(parts),
    ambiguous: parts.some((part) => part.ambiguous),
    updated_at: time(top?.fact.time),
    last_event_id: top?.event.event_id ?? null,
  };
}

function metadataText(parts: readonly Part[]): string {
  const merged = new Map<string, string>();
  for (const { role, metadata } of parts) {
    if (role === 'refund' || role === 'dispute') continue;
    for (const [key, value] of metadata) if (!merged.has(key)) merged.set(key, value);
  }
  const members = [...merged.keys()].sort().map((k) => `${JSON.stringify(k)}:${merged.get(k)}`);
  return `{${members.join(',')}}`;
}
