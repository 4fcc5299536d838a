import type { Fact } from '../../domain/kinds/fact.js';
import type { Mode } from '../../domain/kinds/mode.js';
import type { StoredEvent } from '../../ingestion/event-rows.js';
import { withTodaysHints } from '../../providers/format-1.js';
import { orderOf, type Reading } from '../../providers/reading.js';
import type { Source } from '../../providers/source.js';
import { readStoredEvent } from '../repair/stored-event.js';
import { keepOrder } from './keep-order.js';
import { pastMode } from './past-mode.js';

/**
 * Gives what to change in the stored reading of an outdated event. Nobody asked for a replay, so it takes
 * what today's code reads, but not what today's settings would change. It has a `status` only if that
 * changes. An event that is `waiting` has not been through the projector yet.
 */
export function rereadEvent(
  event: StoredEvent,
  sources: ReadonlyMap<string, Source>,
  { waiting }: { waiting: boolean },
): Partial<Reading> {
  const facts =
    event.lookup_id === null && event.facts ? (JSON.parse(event.facts) as Fact[]) : undefined;
  const source = sources.get(event.source);
  const { mode, reading } = readAsThen(event, sources, facts);

  if (facts) {
    // It has never counted, so nothing is lost if it is set aside, as one that is dated far ahead is.
    if (waiting && reading?.status === 'quarantined') return reading;
    // What counted stays, even if today's code would ignore it, quarantine it or look it up.
    if (reading?.status !== null) return { mode, facts: keptFacts(facts, mode, source) };
    const { kind, resource_id, order_id } = reading;
    return { kind, resource_id, order_id, mode: reading.mode, facts: reading.facts };
  }
  if (reading && event.reason === 'unknown_type') {
    const isOfUse = reading.status === null || reading.status === 'pending';
    if (waiting || isOfUse || reading.reason === 'unknown_type') return reading;
  }
  // A notification that is looked up now has a fact, which tells why it was sent.
  const sameLookup = event.lookup_id !== null && event.lookup_id === reading?.lookup_id;
  return sameLookup ? { mode, facts: reading?.facts ?? null } : { mode };
}

/** Reads an event's body in the mode that it came in, and keeps it with its order. */
function readAsThen(
  event: StoredEvent,
  sources: ReadonlyMap<string, Source>,
  facts?: readonly Fact[],
): { mode: Mode; reading?: Reading } {
  const source = sources.get(event.source);
  const readIn = (mode: Mode): Reading | undefined =>
    source &&
    readStoredEvent({ ...event, mode }, new Map([[source.name, asItWas(source, mode, facts)]]));
  const likely = pastMode(event, sources);
  const first = readIn(likely);
  if (!first || orderOf(first) === orderOf(event)) return { mode: likely, reading: first };

  // The source's settings have changed, and its former prefix may show that it was a sandbox.
  const mode = pastMode(event, sources, orderOf(first));
  return { mode, reading: keepOrder(readIn(mode) ?? first, orderOf(event)) };
}

/** A source with the settings that an event shows it to have had. */
function asItWas(source: Source, mode: Mode, facts?: readonly Fact[]): Source {
  if (!facts) return { ...source, mode };
  // A fact that names no currency has the source's `CURRENCY` of that time, if it had one.
  const unnamed = facts.find(({ fields }) => !fields.currency);
  const currency = unnamed ? (unnamed.fields.default_currency ?? undefined) : source.currency;
  return { ...source, mode, currency, confirm: false };
}

/** `live` is only a guess here. Stated in a fact, it would push the resource's test events aside. */
function keptFacts(facts: readonly Fact[], mode: Mode, source?: Source): string {
  return JSON.stringify(
    facts.map((fact) => withTodaysHints(mode === 'test' ? { ...fact, mode } : fact, source?.type)),
  );
}
