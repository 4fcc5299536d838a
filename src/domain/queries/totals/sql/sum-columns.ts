/**
 * The amounts of `tangguh.movement_sums`, each with what a row that has a `type` and an `amount` adds to it.
 * Refunds and chargebacks change their sign, so that money that went back is positive.
 */
const CONTRIBUTIONS = {
  payments: `CASE WHEN type = 'payment' THEN amount ELSE 0 END`,
  refunds: `CASE WHEN type IN ('refund', 'refund_reversal') THEN -amount ELSE 0 END`,
  chargebacks: `CASE WHEN type IN ('chargeback', 'chargeback_reversal') THEN -amount ELSE 0 END`,
  credits: `CASE WHEN type = 'credit' THEN amount ELSE 0 END`,
};

/** A list in SQL with an item for each amount. */
export function eachSum(item: (name: string, contribution: string) => string): string {
  return Object.entries(CONTRIBUTIONS)
    .map(([name, contribution]) => item(name, contribution))
    .join(', ');
}

export const SUM_NAMES = eachSum((name) => name);
