import { compareDecimals } from '../../platform/values/decimal.js';
import { compareInstants } from '../../platform/values/instant.js';
import { compareText } from '../../platform/values/text.js';
import type { EventFacts, Fact } from '../kinds/fact.js';
import { type Kind, statusesOf } from '../kinds/kinds.js';
import { PAYMENT_STATUSES } from '../kinds/order.js';
import { MAX_WITH_EVIDENCE, type EvidenceRank, weighEvidence } from './evidence.js';
import { settleUnsureRefund } from './unsure-refund.js';

/** A fact, with its event and the values that it is sorted by. */
export interface RankedFact extends EvidenceRank {
  fact: Fact;
  event: EventFacts;
  /** The index of its status in its kind's list, or -1 if it states none. */
  statusRank: number;
}

/** The entries of each part of a resource. The resource's own are under the empty key. */
export function factsByPart(kind: Kind, events: readonly EventFacts[]): Map<string, RankedFact[]> {
  const parts = new Map<string, RankedFact[]>();
  for (const event of events) {
    for (const stated of event.facts) {
      const fact = stated.mayBeDispute ? settleUnsureRefund(stated, events) : stated;
      const statusRank = statusesOf(kind, fact.part?.role).indexOf(fact.fields.status ?? '');
      const entry = { fact, event, statusRank, followers: 0, circular: false };
      const key = fact.part ? `${fact.part.role}/${fact.part.id}` : '';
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
    compareDecimals(a.fact.version, b.fact.version) ||
    (a.fact.statusFirst ? a.statusRank : -1) - (b.fact.statusFirst ? b.statusRank : -1) ||
    compareInstants(a.fact.time, b.fact.time)
  );
}

/** Compares facts of one moment: by the evidence of `previous`, the status, then the running totals. */
export function compareProgress(a: RankedFact, b: RankedFact): number {
  return b.followers - a.followers || compareValues(a, b);
}

export function compareValues(a: RankedFact, b: RankedFact): number {
  const left = a.fact.fields;
  const right = b.fact.fields;
  return (
    a.statusRank - b.statusRank ||
    PAYMENT_STATUSES.indexOf(left.payment_status ?? '') -
      PAYMENT_STATUSES.indexOf(right.payment_status ?? '') ||
    compareDecimals(left.amount_paid, right.amount_paid) ||
    compareDecimals(left.amount_refunded, right.amount_refunded) ||
    (a.fact.attempts ?? -1) - (b.fact.attempts ?? -1)
  );
}

/** Breaks the remaining ties: a lookup's answer wins, and then the higher event id. */
export function compareIdentities(a: RankedFact, b: RankedFact): number {
  return (
    Number(a.fact.fetched ?? false) - Number(b.fact.fetched ?? false) ||
    compareText(a.event.event_id, b.event.event_id) ||
    compareText(a.event.source, b.event.source)
  );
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
