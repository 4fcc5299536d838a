import type { Instant } from '../platform/values/instant.js';
import type { ProviderApi } from '../providers/provider-api.js';
import type { LookupTarget } from '../providers/reading.js';
import type { Source } from '../providers/source.js';

/** Lowest first, so that a notification never waits behind a backfill or a bulk request. */
export const PRIORITY = { urgent: 0, sweep: 1, bulk: 2 } as const;

/** The `type` of a lookup that stands for the next page of the sweep named by its `id`. */
export const SWEEP = '@sweep';

export interface LookupKey extends LookupTarget {
  source: string;
}

/** One reason to look something up. */
export interface Ask extends LookupKey {
  priority: number;
  /** The answer's changes write messages. */
  notify: boolean;
  /** An event waits for the answer. */
  awaited?: boolean;
  /** Milliseconds. */
  delay?: number;
}

/** A claimed row of the queue. */
export interface Lookup extends LookupKey {
  /** Asking again takes it away, so that an answer never settles an event that came after it began. */
  claim: string;
  notify: boolean;
  awaited: boolean;
  tries: number;
  last_due_at: Instant;
  missing_since: Instant | null;
  last_error: string | null;
}

/** A source that can look things up. */
export type AskableSource = Source & Required<Pick<Source, 'lookups'>> & { provider: HasApi };
type HasApi = { api: ProviderApi };

export function isAskable(source: Source | undefined): source is AskableSource {
  return source?.lookups !== undefined && source.provider.api !== undefined;
}
