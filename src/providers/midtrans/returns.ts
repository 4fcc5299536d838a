import { compareDecimals, sum } from '../../platform/values/decimal.js';
import { type Json, type JsonObject, objectsOf, textOf } from '../../platform/values/json.js';
import { compareText } from '../../platform/values/text.js';
import { decimalOf } from '../minor-units.js';
import type { StatedFields, Statement } from '../provider.js';
import { jakartaTime } from './jakarta-time.js';

// Midtrans has one running total, `refund_amount`, and one list, `refunds`, for both refunds and
// chargebacks. Either can be missing. Only the transaction's status says which of the two came last.

/** What a transaction says of the money that went back. */
export interface Returns {
  /** For the payment's own statement. */
  fields: StatedFields;
  /** When the latest went back, if that is known. */
  time?: Json;
  parts: Statement[];
}

const idOf = (entry: JsonObject): Json | undefined =>
  entry.refund_chargeback_id ?? entry.refund_key;

const totalOf = (entries: readonly JsonObject[]): string | undefined =>
  entries.length > 0 ? sum(entries.map((entry) => decimalOf(entry.refund_amount))) : undefined;

/** `stage` is `refund` or `chargeback`, with or without `partial_`. */
export function returnsOf(body: JsonObject, stage: string): Returns {
  const listed = objectsOf(body.refunds);
  const named = listed
    .filter((entry) => idOf(entry) != null && decimalOf(entry.refund_amount) !== undefined)
    .sort((a, b) => compareText(textOf(a.created_at), textOf(b.created_at)));
  const total = runningTotalOf(body, stage) ?? totalOf(listed);
  const allNamed = named.length > 0 && compareDecimals(totalOf(named), decimalOf(total)) >= 0;
  const latest = allNamed ? named.at(-1) : undefined;

  const chargeback = stage.endsWith('chargeback');
  const parts = named.map((entry) => partOf(entry, chargeback, entry === latest));
  if (stage === 'partial_chargeback') {
    // A chargeback of no known amount takes all that remains, until an event gives the amount. The total
    // or the list then has it, which leaves nothing for this part.
    const fields = { status: 'lost', amount: total === undefined ? undefined : 0 };
    parts.push({ part: { role: 'dispute', id: stage }, fields });
  }
  // A whole chargeback takes all that remains by its status, and a full list says more than its total.
  const statesTotal = stage === 'refund' || (stage !== 'chargeback' && !allNamed);
  return {
    fields: statesTotal ? { amount_refunded: total, chargeback: chargeback || undefined } : {},
    time: jakartaTime(latest?.created_at),
    parts,
  };
}

function runningTotalOf(body: JsonObject, stage: string): Json | undefined {
  if (stage === 'chargeback') return body.gross_amount;
  return body.refund_amount ?? (stage === 'refund' ? body.gross_amount : undefined);
}

/**
 * The latest entry is what the status says. An older one under a chargeback's status is a chargeback too if
 * it has no `refund_key`, which every refund gets, unless its own event has called it a refund.
 */
function partOf(entry: JsonObject, underChargeback: boolean, isLatest: boolean): Statement {
  const calledRefund = isLatest && !underChargeback;
  const chargeback = underChargeback && (isLatest || !entry.refund_key);
  return {
    part: { role: 'refund', id: idOf(entry) },
    version: calledRefund ? 2 : 1,
    fields: {
      status: 'succeeded',
      amount: entry.refund_amount,
      // A second notification adds `bank_confirmed_at`, which must not move the refund to another day.
      paid_at: jakartaTime(entry.created_at),
      chargeback: calledRefund ? false : chargeback || undefined,
    },
  };
}
