import { compareDecimals } from '../../platform/values/decimal.js';
import { compareInstants } from '../../platform/values/instant.js';
import { compareText } from '../../platform/values/text.js';
import type { EventFacts, Fact } from '../kinds/fact.js';
import { type Kind, statusesOf } from '../kinds/kinds.js';
import { PAYMENT_STATUSES } from '../kinds/order.js';
import { MAX_WITH_EVIDENCE, type Standing, weighEvidence } from './evidence.js';

/** A fact with what it is sorted by. */
export interface Entry extends Standing {
  fact: Fact;
  event: EventFacts;
  /** Its status's place in the list of its kind. */
  place: number;
}

/** The entries of each part of a resource. The resource's own are under the empty key. */
export function entriesByPart(kind: Kind, events: readonly EventFacts[]): Map<string, Entry[]> {
  const parts = new Map<string, Entry[]>();
  for (const event of events) {
    for (const fact of event.facts) {
      const place = statusesOf(kind, fact.part?.role).indexOf(fact.fields.status ?? '');
      const entry = { fact, event, place, followers: 0, circular: false };
      const key = fact.part ? `${fact.part.role}/${fact.part.id}` : '';
      const entries = parts.get(key);
      if (entries) entries.push(entry);
      else parts.set(key, [entry]);
    }
  }
  return parts;
}

/** The first part of the key: what the sender says of when. No other fact can change it. */
function compareMoments(a: Entry, b: Entry): number {
  return (
    compareDecimals(a.fact.version, b.fact.version) ||
    (a.fact.statusFirst ? a.place : -1) - (b.fact.statusFirst ? b.place : -1) ||
    compareInstants(a.fact.time, b.fact.time)
  );
}

/** Within one moment: the evidence, the status, then the running totals. */
export function compareProgress(a: Entry, b: Entry): number {
  const left = a.fact.fields;
  const right = b.fact.fields;
  return (
    b.followers - a.followers ||
    a.place - b.place ||
    PAYMENT_STATUSES.indexOf(left.payment_status ?? '') -
      PAYMENT_STATUSES.indexOf(right.payment_status ?? '') ||
    compareDecimals(left.amount_paid, right.amount_paid) ||
    compareDecimals(left.amount_refunded, right.amount_refunded) ||
    (a.fact.attempts ?? -1) - (b.fact.attempts ?? -1)
  );
}

/** The last resort: a lookup's answer, then the event id. */
export function compareIdentities(a: Entry, b: Entry): number {
  return (
    Number(a.fact.fetched ?? false) - Number(b.fact.fetched ?? false) ||
    compareText(a.event.event_id, b.event.event_id) ||
    compareText(a.event.source, b.event.source)
  );
}

/** Groups the entries of one part by moment, highest first. */
export function groupIntoMoments(entries: Entry[]): Entry[][] {
  const moments: Entry[][] = [];
  let current: Entry[] = [];
  for (const entry of entries.sort((a, b) => compareMoments(b, a))) {
    if (!current[0] || compareMoments(current[0], entry) !== 0) moments.push((current = []));
    current.push(entry);
  }
  return moments;
}

/** Sorts the entries of one moment, highest first. */
export function sortMoment(moment: Entry[]): Entry[] {
  if (moment.length < 2) return moment;
  const witnesses = moment.filter(({ fact }) => fact.previous);
  if (witnesses.length <= MAX_WITH_EVIDENCE) {
    const standings = weighEvidence(witnesses.map(({ fact }) => fact));
    witnesses.forEach((entry, index) => Object.assign(entry, standings[index]));
  }
  return moment.sort((a, b) => compareProgress(b, a) || compareIdentities(b, a));
}

export function sortIntoMoments(entries: Entry[]): Entry[][] {
  return groupIntoMoments(entries).map(sortMoment);
}
