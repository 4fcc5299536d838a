import { compareDecimals } from '../../platform/values/decimal.js';
import { compareInstants } from '../../platform/values/instant.js';
import { compareText } from '../../platform/values/text.js';
import type { Anchor, EventFacts, Fact, SortValues } from '../kinds/fact.js';
import { type Kind, statusesOf } from '../kinds/kinds.js';
import { PAYMENT_STATUSES } from '../kinds/order.js';
import { MAX_WITH_EVIDENCE, type EvidenceRank, weighEvidence } from './evidence.js';
import { settleUnsureRefund } from './unsure-refund.js';

/** A fact, with its event and the values that it is sorted by. */
export interface RankedFact extends EvidenceRank {
  fact: Fact;
  event: EventFacts;
  /** The fact's own values, or for a write those of the event below it. */
  place: SortValues;
  /** The index of its status in its kind's list, or -1 if it states none. */
  statusRank: number;
}

/** The entries of each part of a resource. The resource's own are under the empty key. */
export function factsByPart(kind: Kind, events: readonly EventFacts[]): Map<string, RankedFact[]> {
  const parts = new Map<string, RankedFact[]>();
  for (const event of events) {
    for (const stated of event.facts) {
      const fact = stated.mayBeDispute ? settleUnsureRefund(stated, events) : stated;
      const place = fact.above ?? fact;
      const statusRank = statusesOf(kind, fact.part?.role).indexOf(place.fields.status ?? '');
      const entry = { fact, event, place, statusRank, followers: 0, circular: false };
      const key = fact.part ? `${fact.part.role}/${fact.part.id}` : fact.decision ? event.seq : '';
      const entries = parts.get(key);
      if (entries) entries.push(entry);
      else parts.set(key, [entry]);
    }
  }
  return parts;
}

/** Compares by the sender's version and time. Facts that tie here belong to the same moment. */
export function compareMoments(a: RankedFact, b: RankedFact): number {
  return (
    compareDecimals(a.place.version, b.place.version) ||
    (a.place.statusFirst ? a.statusRank : -1) - (b.place.statusFirst ? b.statusRank : -1) ||
    compareInstants(a.place.time, b.place.time)
  );
}

/** Compares facts of one moment: by the evidence of `previous`, the status, then the running totals. */
export function compareProgress(a: RankedFact, b: RankedFact): number {
  return b.followers - a.followers || compareValues(a, b);
}

export function compareValues(a: RankedFact, b: RankedFact): number {
  const left = a.place.fields;
  const right = b.place.fields;
  return (
    a.statusRank - b.statusRank ||
    PAYMENT_STATUSES.indexOf(left.payment_status ?? '') -
      PAYMENT_STATUSES.indexOf(right.payment_status ?? '') ||
    compareDecimals(left.amount_paid, right.amount_paid) ||
    compareDecimals(left.amount_refunded, right.amount_refunded) ||
    (a.place.attempts ?? -1) - (b.place.attempts ?? -1)
  );
}

/** Breaks the remaining ties: a lookup's answer wins, and then the higher event id. */
export function compareIdentities(a: RankedFact, b: RankedFact): number {
  const left = a.fact.above ?? a.event;
  const right = b.fact.above ?? b.event;
  return (
    Number(a.place.fetched ?? false) - Number(b.place.fetched ?? false) ||
    compareText(left.event_id, right.event_id) ||
    compareText(left.source, right.source) ||
    (a.fact.above?.turn ?? 0) - (b.fact.above?.turn ?? 0) ||
    // Two writes have one turn if the first was voided while the second was made.
    compareText(a.event.event_id, b.event.event_id)
  );
}

/** The place just above `top`, or the lowest of all if there is none. */
export function anchorAbove(top: RankedFact | undefined): Anchor {
  if (!top) return { fields: {}, source: '', event_id: '', turn: 1 };
  const { above, version, time, statusFirst, attempts, fetched, fields } = top.fact;
  if (above) return { ...above, turn: above.turn + 1 };
  const { status, payment_status, amount_paid, amount_refunded } = fields;
  const { source, event_id } = top.event;
  const values = { version, time, statusFirst, attempts, fetched };
  const compared = { status, payment_status, amount_paid, amount_refunded };
  return { ...values, fields: compared, source, event_id, turn: 1 };
}

/** Groups the entries of one part by moment, highest first. */
export function groupIntoMoments(entries: RankedFact[]): RankedFact[][] {
  const moments: RankedFact[][] = [];
  let current: RankedFact[] = [];
  for (const entry of entries.sort((a, b) => compareMoments(b, a))) {
    if (!current[0] || compareMoments(current[0], entry) !== 0) moments.push((current = []));
    current.push(entry);
  }
  return moments;
}

/** Sorts the entries of one moment, highest first. */
export function sortMoment(moment: RankedFact[]): RankedFact[] {
  if (moment.length < 2) return moment;
  const withPrevious = moment.filter(({ fact }) => fact.previous);
  if (withPrevious.length <= MAX_WITH_EVIDENCE) {
    const ranks = weighEvidence(withPrevious.map(({ fact }) => fact));
    withPrevious.forEach((entry, index) => Object.assign(entry, ranks[index]));
  }
  return moment.sort((a, b) => compareProgress(b, a) || compareIdentities(b, a));
}

export function sortIntoMoments(entries: RankedFact[]): RankedFact[][] {
  return groupIntoMoments(entries).map(sortMoment);
}
