import { compareDecimals, isPositive, largest } from '../../platform/values/decimal.js';
import { compareInstants } from '../../platform/values/instant.js';
import type { Fields } from '../kinds/fact.js';
import type { Part } from './part.js';
import { refundedOf } from './refunds.js';

const CAPTURED = new Set(['succeeded', 'partially_refunded', 'refunded', 'disputed', 'reversed']);

/** Whether a payment of this status ever received money. */
export function wasCaptured(status: string | null | undefined): boolean {
  return CAPTURED.has(status ?? '');
}

/** Works out a payment's status and amounts from its parts. `merged` has the fallback for each field. */
export function addUpPayment(parts: readonly Part[], merged: Fields): Fields {
  const withStatus = (role: string, status: string): Part[] =>
    parts.filter((part) => part.role === role && part.fields.status === status);
  const payers = parts.filter(({ role }) => role !== 'refund' && role !== 'dispute');
  const captured = payers.filter(({ fields }) => wasCaptured(fields.status));
  const lead = (captured[0] ?? latestTry(payers))?.fields ?? {};

  // A session knows the price, and only an intent or a charge knows how much of it was captured.
  const amounts = captured
    .filter(({ role, fields }) => role !== 'session' && fields.amount != null)
    .map(({ fields }) => fields.amount);
  const amount = amounts.length > 0 ? largest(amounts) : (lead.amount ?? merged.amount);

  let refunded = refundedOf(parts, captured.length > 0 ? captured : payers);
  if (lead.status === 'refunded' && !isPositive(refunded)) refunded = amount ?? undefined;

  let status = lead.status ?? (parts.some(({ role }) => role) ? 'pending' : null);
  if (status === 'failed' && lead.settled) status = 'reversed';
  // A refund proves a capture, unless it only gave back an authorization that was then canceled.
  if (isPositive(refunded) && !['canceled', 'disputed', 'reversed'].includes(status ?? '')) {
    const whole = amount == null ? status === 'refunded' : compareDecimals(refunded, amount) >= 0;
    status = whole ? 'refunded' : 'partially_refunded';
  }
  if (withStatus('dispute', 'open').length > 0) status = 'disputed';
  if (withStatus('dispute', 'lost').length > 0) status = 'reversed';

  return {
    status,
    provider_status: lead.provider_status ?? null,
    amount,
    amount_refunded: refunded,
    method: lead.method ?? captured.find((p) => p.fields.method)?.fields.method ?? merged.method,
    paid_at: captured.find(({ fields }) => fields.paid_at)?.fields.paid_at ?? lead.paid_at,
  };
}

/** Picks the part whose status the payment shows while nothing is captured: by weight, then by time. */
function latestTry(payers: readonly Part[]): Part | undefined {
  const anyAlive = payers.some(
    ({ role, fields }) => role === 'charge' && fields.status !== 'failed',
  );
  const weight = ({ role, fields: { status }, top }: Part): number => {
    if (status == null) return 0;
    // A canceled payment is over, whatever is said of its parts afterwards.
    if (!role) return status === 'canceled' ? 3 : 2;
    // A session stays `pending` through authorizations and declines, so the other parts know more.
    if (role === 'session') return status === 'pending' ? 1 : 2;
    // A failed charge may be an old attempt, if a lookup found it or another charge has not failed.
    return status === 'failed' && (anyAlive || top.fact.fetched) ? 1 : 2;
  };
  return payers.toSorted(
    (a, b) =>
      weight(b) - weight(a) ||
      compareInstants(b.top.fact.time, a.top.fact.time) ||
      b.top.statusRank - a.top.statusRank,
  )[0];
}
