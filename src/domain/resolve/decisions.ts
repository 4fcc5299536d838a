import { negate } from '../../platform/values/decimal.js';
import { toMicroseconds } from '../../platform/values/instant.js';
import { compareText } from '../../platform/values/text.js';
import type { EventFacts, Fact } from '../kinds/fact.js';
import type { ClearedFlags } from '../kinds/write.js';
import { byTime, type Entry } from './money/steps.js';

/** Money that an order returned outside any gateway. */
export type RecordedRefund = Entry & { currency: string | null };

export interface Assignment extends Pick<Fact, 'fields'> {
  turn: number;
}

/** What has been decided about one resource through the API. */
export interface Decisions {
  assignment?: Assignment;
  /** Oldest first. */
  refunds: RecordedRefund[];
  cleared: ClearedFlags[];
  /** The events that these come of. */
  standing: EventFacts[];
}

export function isDecision({ facts }: EventFacts): boolean {
  return facts[0]?.decision !== undefined;
}

/** `events` must all be decisions. */
export function resolveDecisions(events: readonly EventFacts[]): Decisions {
  const decisions: Decisions = { refunds: [], cleared: [], standing: [] };
  let assigning: EventFacts | undefined;
  for (const event of events.toSorted((a, b) => compareText(a.event_id, b.event_id))) {
    const { decision, fields } = event.facts[0] as Required<Fact>;
    if (decision.type === 'assignment') {
      if (decision.turn < (decisions.assignment?.turn ?? 0)) continue;
      decisions.assignment = { turn: decision.turn, fields };
      assigning = event;
      continue;
    }
    decisions.standing.push(event);
    if (decision.type === 'resolution') decisions.cleared.push(decision);
    else decisions.refunds.push(refundOf(event, fields));
  }
  if (assigning) decisions.standing.push(assigning);
  decisions.refunds.sort(byTime);
  return decisions;
}

function refundOf(event: EventFacts, fields: Fact['fields']): RecordedRefund {
  return {
    type: 'refund',
    amount: negate(fields.amount ?? '0'),
    currency: fields.currency ?? null,
    at: toMicroseconds(fields.paid_at ?? event.received_at),
    seq: event.seq,
    key: event.event_id,
  };
}
