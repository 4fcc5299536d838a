import { currencyDigits } from '../../platform/values/currency.js';
import { pad } from '../../platform/values/decimal.js';
import { compareInstants, toMicroseconds } from '../../platform/values/instant.js';
import { compareText } from '../../platform/values/text.js';
import type { EventFacts, Fields } from '../kinds/fact.js';
import { ALL_FIELDS, type AllFields, type FieldOfType, type Kind } from '../kinds/kinds.js';
import { ROLES } from '../kinds/payment.js';
import type { Resource, State } from '../kinds/resource.js';
import { rollUp } from './order.js';
import { type Part, resolvePart } from './part.js';
import { addUpPayment } from './payment.js';
import { refundedOf } from './refunds.js';
import { compareIdentities, factsByPart, type RankedFact } from './sort-key.js';

const FIELD_NAMES = Object.keys(ALL_FIELDS) as (keyof AllFields)[];
const AMOUNT_FIELDS = FIELD_NAMES.filter(
  (name) => ALL_FIELDS[name].type === 'amount',
) as FieldOfType<'amount'>[];
const TIME_FIELDS = FIELD_NAMES.filter(
  (name) => ALL_FIELDS[name].type === 'time',
) as FieldOfType<'time'>[];

/** Every state starts as a copy of this, so that all have one layout in memory. */
const EMPTY_STATE = {
  ...Object.fromEntries(FIELD_NAMES.map((name) => [name, null])),
  metadata: '{}',
  ambiguous: false,
  updated_at: null,
  last_event_id: null,
} as State;

export interface Resolution {
  /** Absent if the resource has no events and no members. */
  state?: State;
  /** The events that are not older than the state. */
  newest: EventFacts[];
  /** The events that can still affect the state. Later projections load only these. */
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
  for (const entries of factsByPart(kind, withoutRepeats(events)).values())
    parts.push(resolvePart(kind, entries));
  if (parts.length === 0 && members.length === 0) return { newest: [], basis: [] };
  parts.sort(byAuthority);

  let fields = mergeParts(parts);
  if (kind === 'payment') fields = { ...fields, ...addUpPayment(parts, fields) };
  if (kind === 'invoice' && parts.some(({ role }) => role === 'refund')) {
    fields = { ...fields, amount_refunded: refundedOf(parts, []) };
  }
  let state = stateOf(fields, parts);
  if (kind === 'order') state = rollUp(state, members);

  const digits = currencyDigits(state.currency ?? '') ?? 0;
  for (const name of AMOUNT_FIELDS) state[name] &&= pad(state[name], digits);

  const newest: EventFacts[] = [];
  const basis = new Set<EventFacts>();
  for (const part of parts) {
    for (const event of part.newest) newest.push(event);
    for (const event of part.basis) basis.add(event);
  }
  return { state, newest, basis: [...basis] };
}

/** An event that is given twice would count twice as evidence, and could disagree with itself. */
function withoutRepeats(events: readonly EventFacts[]): readonly EventFacts[] {
  if (events.length < 2) return events;
  return [...new Map(events.map((event) => [event.seq, event])).values()];
}

/** The resource's own part, then its charges, then its sessions. */
function byAuthority(a: Part, b: Part): number {
  const rank = ({ role }: Part): number => (role ? ROLES.indexOf(role) : -1);
  return rank(a) - rank(b) || compareText(a.top.fact.part?.id, b.top.fact.part?.id);
}

/** Takes each field from the first part that has it. Refunds and disputes give only a currency. */
function mergeParts(parts: readonly Part[]): Fields {
  if (parts.length === 1 && parts[0] && !parts[0].role) return parts[0].fields;
  const described: Record<string, unknown> = {};
  for (const { role, fields } of parts) {
    const { currency, default_currency } = fields;
    const shared =
      role === 'refund' || role === 'dispute' ? { currency, default_currency } : fields;
    for (const [name, value] of Object.entries(shared)) described[name] ??= value;
  }
  return described;
}

function stateOf(fields: Fields, parts: readonly Part[]): State {
  let top: RankedFact | undefined;
  for (const { top: other } of parts) {
    if (
      !top ||
      (compareInstants(other.fact.time, top.fact.time) || compareIdentities(other, top)) > 0
    ) {
      top = other;
    }
  }

  const state = { ...EMPTY_STATE };
  for (const [name, value] of Object.entries(fields)) {
    // A hint is stated like a field, but is no part of the state.
    if (value != null && name in ALL_FIELDS) (state as Record<string, unknown>)[name] = value;
  }
  for (const name of TIME_FIELDS) state[name] &&= toMicroseconds(state[name]);
  state.currency ??= fields.default_currency ?? null;
  state.metadata = metadataText(parts);
  state.ambiguous = parts.some((part) => part.ambiguous);
  state.updated_at = top?.fact.time ? toMicroseconds(top.fact.time) : null;
  state.last_event_id = top?.event.event_id ?? null;
  return state;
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
