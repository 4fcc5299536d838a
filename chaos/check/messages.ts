import { queryOnce } from '../../test/support/postgres.ts';
import type { Orders } from '../orders.ts';
import type { Receiver } from '../receiver.ts';
import type { Fields } from '../stories.ts';
import type { Findings } from './findings.ts';
import { difference } from './model.ts';
import type { Resource } from './state.ts';

const SELECT_MESSAGES = `
  SELECT event_id, event_type, resource_id, resource IS NULL AS erased FROM tangguh.messages`;

type Row = Record<'event_id' | 'event_type' | 'resource_id', string> & {
  erased: boolean;
};

const MONEY_FIELDS = [
  'status',
  'payment_status',
  'amount',
  'amount_paid',
  'amount_refunded',
  'fulfillable',
];

/**
 * Checks that each receiver got exactly the committed messages, that there is one message for each
 * revision of each resource, and that the last one matches its state. Returns the number of
 * messages.
 */
export async function checkMessages(
  url: string,
  receivers: Receiver[],
  {
    resources,
    states,
    orders,
  }: { resources: Resource[]; states: Map<string, Fields>; orders: Orders },
  findings: Findings,
): Promise<number> {
  const committed = await queryOnce<Row>(url, SELECT_MESSAGES);
  for (const { event_type, resource_id, erased } of committed) {
    const change = `${event_type} of ${resource_id}`;
    if (orders.untouched.has(resource_id)) findings.wrong.push(`the upgrade announced ${change}`);
    if (erased && !orders.erased.has(resource_id))
      findings.wrong.push(`${change} was erased, and is a stranger's`);
  }
  const known = new Set(committed.map(({ event_id }) => event_id));
  for (const [number, { taken, badSignatures }] of receivers.entries()) {
    if (badSignatures > 0) findings.wrong.push(`${badSignatures} attempts had a bad signature`);

    for (const id of taken.keys()) {
      if (!known.has(id)) findings.wrong.push(`${id} was sent, and then undone`);
    }

    const told = new Map<string, Record<string, unknown>>();
    const changes = new Set<string>();
    for (const { event_id, erased } of committed) {
      const message = taken.get(event_id);
      if (!message) {
        if (!erased) findings.undelivered.push(`${event_id} never reached receiver ${number + 1}`);
        continue;
      }
      const revision = `${String(message.resource.id)} ${String(message.resource.version)}`;
      const change = `${message.event_type} of ${revision}`;
      if (changes.has(change)) findings.doubled.push(`${change} has two messages`);
      changes.add(change);
      told.set(revision, message.resource);
    }

    for (const resource of resources) {
      const { id, revision } = resource;
      for (let each = firstToldRevision(resource, orders); each <= revision; each++) {
        if (!told.has(`${id} ${each}`))
          findings.undelivered.push(`revision ${each} of ${id} was never told`);
      }
      const [state, last] = [states.get(id), told.get(`${id} ${revision}`)];
      const problem = last && (state ? difference(state, last) : moneyDifference(resource, last));
      if (problem) findings.wrong.push(`in the last message of ${id}, ${problem}`);
    }
  }
  return committed.length;
}

/** An erasure and an upgrade each make a revision with no message, and all before it may be untold. */
function firstToldRevision({ id, revision }: Resource, orders: Orders): number {
  if (orders.continued.has(id)) return revision;
  return orders.untouched.has(id) || orders.erased.has(id) ? Infinity : 1;
}

/** Compares a message with the resource itself, which the books have checked. */
function moneyDifference(resource: Resource, told: Record<string, unknown>): string | undefined {
  const name = MONEY_FIELDS.find((field) => told[field] !== resource[field]);
  return name && `${name} is ${String(told[name])}, not ${String(resource[name])}`;
}
