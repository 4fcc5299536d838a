import type { Event, Fields } from '../stories.ts';

// Written from the documented rules, for the histories of stories.ts. It uses nothing of src/.

/** The fields that are compared, by kind. */
export const COMPARED = {
  order: ['status', 'amount', 'currency', 'customer_id', 'payment_status', 'amount_paid'],
  payment: ['status', 'amount', 'currency', 'order_id', 'method', 'amount_refunded'],
  invoice: ['status', 'amount', 'currency', 'customer_id', 'amount_paid'],
  subscription: ['status', 'cancel_at_period_end'],
};

/** The state that a set of events must give, by resource id. */
export function model(events: Event[]): Map<string, Fields> {
  const states = new Map<string, Fields>();
  for (const { kind, resourceId, fields } of events.toSorted((a, b) => a.step - b.step)) {
    if (kind !== 'probe') states.set(resourceId, { ...states.get(resourceId), ...fields, kind });
  }

  const paymentsOf = new Map<string, Fields[]>();
  for (const [id, state] of states) {
    if (state.kind !== 'order' && state.kind !== 'payment') continue;
    const order = String(state.order_id ?? id);
    const own = state.kind === 'payment' ? [state] : [];
    paymentsOf.set(order, [...(paymentsOf.get(order) ?? []), ...own]);
  }
  for (const [id, payments] of paymentsOf) {
    const order = states.get(id) ?? { kind: 'order', status: 'open' };
    const currency = order.currency ?? payments[0]?.currency ?? null;
    states.set(id, { ...order, currency, ...money(order, payments) });
  }
  return states;
}

function money(order: Fields, payments: Fields[]): Fields {
  const paid = payments.filter(({ status }) => status !== 'pending' && status !== 'failed');
  if (paid.length === 0) {
    const waiting = payments.some(({ status }) => status === 'pending');
    return { payment_status: waiting ? 'pending' : 'unpaid', amount_paid: 0 };
  }

  const amounts = paid.map(({ amount }) => Number(amount));
  const refunded = total(paid.map(({ amount_refunded }) => Number(amount_refunded ?? 0)));
  const kept = total(amounts) - refunded;
  const due = Number(order.amount ?? Math.max(...amounts));
  const short = refunded === 0 ? 'partially_paid' : kept > 0 ? 'partially_refunded' : 'refunded';
  return { payment_status: kept >= due ? 'paid' : short, amount_paid: kept };
}

function total(amounts: number[]): number {
  return amounts.reduce((sum, amount) => sum + amount, 0);
}

/** Says how a resource, as the service shows it, differs from the model's state. */
export function difference(state: Fields, shown: Record<string, unknown>): string | undefined {
  for (const name of COMPARED[state.kind as keyof typeof COMPARED]) {
    const value = state[name] ?? null;
    const found =
      typeof value === 'number' && shown[name] !== null ? Number(shown[name]) : shown[name];
    if (found !== value) return `${name} is ${String(shown[name])}, not ${value}`;
  }
  return undefined;
}
