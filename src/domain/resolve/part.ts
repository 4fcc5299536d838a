import type { EventFacts, Fact, Fields } from '../kinds/fact.js';
import { descriptorOf, type Kind } from '../kinds/kinds.js';
import type { Role } from '../kinds/payment.js';
import { MAX_WITH_EVIDENCE } from './evidence.js';
import { compareProgress, type Entry, groupIntoMoments, sortMoment } from './sort-key.js';
import { Stated } from './stated.js';

/** One part of a resource, resolved. Most resources have only the one with no role. */
export interface Part {
  role?: Role;
  fields: Fields;
  metadata: Map<string, string>;
  top: Entry;
  ambiguous: boolean;
  /** The events that are not older than the part's state. */
  newest: EventFacts[];
  /** The events that can still matter, whatever others come. */
  basis: EventFacts[];
}

/** Each field takes its value from the highest fact that states it. */
export function resolvePart(kind: Kind, entries: Entry[]): Part {
  const moments = groupIntoMoments(entries);
  const highest = sortMoment(moments[0] as Entry[]);
  const top = highest[0] as Entry;
  const tied = highest.filter((entry) => compareProgress(entry, top) === 0);
  const dissenters = highest.length === 1 ? [] : dissent(kind, highest, tied);

  const stated = new Stated();
  const basis = [top.event, ...dissenters.map(({ event }) => event)];
  for (const all of moments) {
    // A fact with nothing left to say gives no evidence either, so that it can be forgotten.
    const moment = all === highest ? all : sortMoment(all.filter(({ fact }) => stated.lacks(fact)));
    for (const { fact, event } of moment) {
      if (!stated.lacks(fact)) continue;
      stated.fillFrom(fact);
      basis.push(event);
    }
    if (moment.length > 1) for (const { event } of reorderable(moment)) basis.push(event);
  }

  return {
    role: top.fact.part?.role,
    fields: stated.fields,
    metadata: stated.metadata,
    top,
    ambiguous: top.circular || dissenters.length > 0,
    newest: tied.map(({ event }) => event),
    basis,
  };
}

/**
 * Evidence that is still to come can reorder a moment, unless it has too many facts to be weighed.
 * Facts that state the same names drop out together, so enough of each sort are kept to show that.
 */
function reorderable(moment: Entry[]): Entry[] {
  if (!moment.some(({ fact }) => fact.previous)) return [];
  if (moment.length <= MAX_WITH_EVIDENCE) return moment;
  const seen = new Map<string, number>();
  return moment.filter(({ fact }) => {
    if (!fact.previous) return true;
    const sort = String(statements(fact).map(([name]) => name));
    seen.set(sort, (seen.get(sort) ?? 0) + 1);
    return (seen.get(sort) ?? 0) <= MAX_WITH_EVIDENCE + 1;
  });
}

/** Highest entries that disagree, with nothing from the sender to say which is right. */
function dissent(kind: Kind, highest: Entry[], tied: Entry[]): Entry[] {
  const top = highest[0] as Entry;
  if (descriptorOf(kind).statusesCycle) {
    const rival = highest.find(
      ({ followers, place }) => followers === top.followers && place !== -1 && place !== top.place,
    );
    if (rival) return [rival];
  }
  const stated = new Map<string, unknown>();
  const rival = tied.find(
    ({ fact }) =>
      fact.fetched === top.fact.fetched &&
      statements(fact).some(([name, value]) => {
        if (!stated.has(name)) stated.set(name, value);
        return stated.get(name) !== value;
      }),
  );
  return rival ? [rival] : [];
}

function statements({ fields, metadata, mergeMetadata }: Fact): [string, unknown][] {
  const values = Object.entries(fields).filter(([, value]) => value !== undefined);
  if (!metadata) return values;
  if (!mergeMetadata) return [...values, ['metadata', JSON.stringify(metadata)]];
  const members = Object.entries(metadata);
  return [...values, ...members.map(([key, text]): [string, unknown] => [`metadata.${key}`, text])];
}
