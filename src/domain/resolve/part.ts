import type { Fact, Fields } from '../../facts/fact.js';
import type { Kind, Role } from '../../facts/kinds.js';
import type { EventFacts } from '../resource.js';
import { MOST_WITH_EVIDENCE } from './evidence.js';
import { compareProgress, type Entry, sortIntoMoments } from './sort-key.js';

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
  const moments = sortIntoMoments(entries);
  const highest = moments[0] as Entry[];
  const top = highest[0] as Entry;
  const tied = highest.filter((entry) => compareProgress(entry, top) === 0);
  const dissenters = highest.length === 1 ? [] : dissent(kind, highest, tied);

  const fields: Record<string, unknown> = {};
  const metadata = new Map<string, string>();
  let metadataIsWhole = false;
  const basis = [top.event, ...dissenters.map(({ event }) => event)];
  for (const moment of moments) {
    const kept = moment === highest ? 0 : basis.length;
    for (const { fact, event } of moment) {
      let counts = false;
      for (const name in fact.fields) {
        const value = fact.fields[name as keyof Fields];
        if (value === undefined || fields[name] !== undefined) continue;
        fields[name] = value;
        counts = true;
      }
      if (fact.metadata && !metadataIsWhole) {
        const known = metadata.size;
        for (const [key, value] of Object.entries(fact.metadata)) {
          if (!metadata.has(key)) metadata.set(key, value);
        }
        metadataIsWhole = !fact.mergeMetadata;
        counts ||= metadataIsWhole || metadata.size > known;
      }
      if (counts) basis.push(event);
    }
    if (basis.length > kept && moment.length > 1) basis.push(...reorderable(moment));
  }

  return {
    role: top.fact.part?.role,
    fields,
    metadata,
    top,
    ambiguous: top.circular || dissenters.length > 0,
    newest: tied.map(({ event }) => event),
    basis,
  };
}

/** Evidence that is still to come can reorder a moment, until it has too many facts to be weighed. */
function reorderable(moment: Entry[]): EventFacts[] {
  const witnesses = moment.filter(({ fact }) => fact.previous);
  const crowded = witnesses.length > MOST_WITH_EVIDENCE;
  const kept = crowded ? witnesses.slice(0, MOST_WITH_EVIDENCE + 1) : witnesses[0] ? moment : [];
  return kept.map(({ event }) => event);
}

/** Highest entries that disagree, with nothing from the sender to say which is right. */
function dissent(kind: Kind, highest: Entry[], tied: Entry[]): Entry[] {
  const top = highest[0] as Entry;
  if (kind === 'subscription') {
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
