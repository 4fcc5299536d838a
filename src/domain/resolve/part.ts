import type { EventFacts, Fact, Fields } from '../kinds/fact.js';
import { descriptorOf, type Kind } from '../kinds/kinds.js';
import type { Role } from '../kinds/payment.js';
import { MAX_WITH_EVIDENCE } from './evidence.js';
import { moneyHistory } from './history.js';
import { compareProgress, type RankedFact, groupIntoMoments, sortMoment } from './sort-key.js';
import { StatedValues } from './stated.js';

/** One part of a resource, resolved. Most resources have only the one with no role. */
export interface Part {
  role?: Role;
  fields: Fields;
  metadata: Map<string, string>;
  top: RankedFact;
  /** The facts that date its money, oldest first. */
  history: RankedFact[];
  ambiguous: boolean;
  /** The events that are not older than the part's state. */
  newest: EventFacts[];
  /** The events that can still affect the state, whichever events arrive later, beside those of `history`. */
  basis: EventFacts[];
  /** What its writes alone state, if it has any. */
  written?: Pick<Part, 'fields' | 'metadata'>;
}

/** Each field takes its value from the highest fact that states it. */
export function resolvePart(kind: Kind, entries: RankedFact[]): Part {
  if (!entries.some(isWrite)) return resolveFacts(kind, entries);

  // A write has the sort values of the event below it, but is not tied with that. So ties are sought among
  // the senders' facts alone. Sorting changes an entry, so each pass gets copies.
  const only = (write: boolean): RankedFact[] =>
    entries.filter((entry) => isWrite(entry) === write).map((entry) => ({ ...entry }));
  const sent = entries.every(isWrite) ? undefined : resolveFacts(kind, only(false));
  const written = resolveFacts(kind, only(true));
  const all = resolveFacts(kind, entries);
  const { ambiguous, newest } =
    sent && !isWrite(all.top) ? sent : { ambiguous: false, newest: [all.top.event] };
  const basis = [...all.basis, ...written.basis, ...(sent?.basis ?? [])];
  return { ...all, ambiguous, newest, basis, written };
}

function isWrite({ fact }: RankedFact): boolean {
  return fact.above !== undefined;
}

function resolveFacts(kind: Kind, entries: RankedFact[]): Part {
  const moments = groupIntoMoments(entries);
  const highest = sortMoment(moments[0] as RankedFact[]);
  const top = highest[0] as RankedFact;
  const tied = highest.filter((entry) => compareProgress(entry, top) === 0);
  const conflicts = highest.length === 1 ? [] : findConflicts(kind, highest, tied);

  const stated = new StatedValues();
  const current = [top];
  const basis = conflicts.map(({ event }) => event);
  for (const all of moments) {
    // A fact whose fields are all overridden is left out of the evidence too, so it can leave the basis.
    const moment = all === highest ? all : sortMoment(all.filter(({ fact }) => stated.lacks(fact)));
    for (const entry of moment) {
      if (!stated.lacks(entry.fact)) continue;
      stated.fillFrom(entry.fact);
      current.push(entry);
    }
    if (moment.length > 1) for (const { event } of reorderable(moment)) basis.push(event);
  }
  const history = moneyHistory(kind, entries, current);
  for (const { event } of current) basis.push(event);

  return {
    role: top.fact.part?.role,
    fields: stated.fields,
    metadata: stated.metadata,
    top,
    history,
    ambiguous: top.circular || conflicts.length > 0,
    newest: tied.map(({ event }) => event),
    basis,
  };
}

/**
 * The facts of a moment that must stay in the basis, because a later event's evidence could reorder
 * them. A moment with too many facts is sorted without evidence, and must stay too large for that. Facts
 * that state the same fields are overridden together, so one more than the limit is kept of each such set.
 */
function reorderable(moment: RankedFact[]): RankedFact[] {
  if (!moment.some(({ fact }) => fact.previous)) return [];
  if (moment.length <= MAX_WITH_EVIDENCE) return moment;
  const seen = new Map<string, number>();
  return moment.filter(({ fact }) => {
    if (!fact.previous) return true;
    const fieldSet = String(statements(fact).map(([name]) => name));
    seen.set(fieldSet, (seen.get(fieldSet) ?? 0) + 1);
    return (seen.get(fieldSet) ?? 0) <= MAX_WITH_EVIDENCE + 1;
  });
}

/** Finds a fact that contradicts the highest one, while nothing from the sender says which is newer. */
function findConflicts(kind: Kind, highest: RankedFact[], tied: RankedFact[]): RankedFact[] {
  const top = highest[0] as RankedFact;
  if (descriptorOf(kind).statusesCycle) {
    const other = highest.find(
      ({ followers, statusRank }) =>
        followers === top.followers && statusRank !== -1 && statusRank !== top.statusRank,
    );
    if (other) return [other];
  }
  const stated = new Map<string, unknown>();
  const other = tied.find(
    ({ fact }) =>
      fact.fetched === top.fact.fetched &&
      statements(fact).some(([name, value]) => {
        if (!stated.has(name)) stated.set(name, value);
        return stated.get(name) !== value;
      }),
  );
  return other ? [other] : [];
}

function statements({ fields, metadata, mergeMetadata }: Fact): [string, unknown][] {
  const values = Object.entries(fields).filter(([, value]) => value !== undefined);
  if (!metadata) return values;
  if (!mergeMetadata) return [...values, ['metadata', JSON.stringify(metadata)]];
  const members = Object.entries(metadata);
  return [...values, ...members.map(([key, text]): [string, unknown] => [`metadata.${key}`, text])];
}
