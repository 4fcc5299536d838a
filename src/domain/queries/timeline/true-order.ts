import { compareInstants, type Instant } from '../../../platform/values/instant.js';
import { factsByPart, sortIntoMoments } from '../../resolve/sort-key.js';
import { byResource, type LoggedFacts } from '../logged-facts.js';

/**
 * Ranks events, given in the order of their arrival, from 1. Those of one part of one resource are
 * ranked by the sort key. That key does not compare across parts and resources, so these are
 * interleaved by the sender's time, or else by when they came.
 */
export function trueOrder(events: readonly LoggedFacts[]): Map<string, number> {
  const placed: { seq: string; time?: Instant }[] = [];
  for (const { key, events: history } of byResource(events)) {
    for (const entries of factsByPart(key.kind, history).values()) {
      let time: Instant | undefined;
      for (const { fact, event } of sortIntoMoments(entries).flat().reverse()) {
        if (fact !== event.facts[0]) continue;
        const own = fact.time ?? event.received_at;
        if (compareInstants(own, time) > 0) time = own;
        placed.push({ seq: event.seq, time });
      }
    }
  }
  placed.sort((a, b) => compareInstants(a.time, b.time));
  return new Map(placed.map(({ seq }, index) => [seq, index + 1]));
}
