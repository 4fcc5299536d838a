import { type Instant, compareInstants } from '../../../platform/values/instant.js';
import { Refusal } from '../../../platform/values/refusal.js';
import type { BudgetShare } from '../../../platform/values/shared-budget.js';
import { keyText, type ResourceKey } from '../../kinds/resource.js';
import type { OwnResolution } from '../../resolve/resolve-all.js';
import { resolve } from '../../resolve/resolve.js';
import { byResource } from '../logged-facts.js';
import type { PastEvent } from './past-events.js';

/** What all `as_of` reads of a replica may hold together. */
export const MAX_AS_OF_BYTES = 64 * 2 ** 20;
/**
 * The most resources of one read, and the most events that one of them may rest on. Each of these is added
 * up in one piece, during which the replica does nothing else.
 */
export const MAX_AS_OF_ITEMS = 10_000;
/** About what a resolved resource takes without its metadata. */
const RESOURCE_BYTES = 3000;

export function tooLargeForAsOf(what: string): Refusal {
  return new Refusal(
    'too_large',
    `as_of cannot add up over ${what}; its movements and its timeline have the history`,
  );
}

/** A basis may hold a copy of an event without its metadata, and that copy is smaller. */
function basisOf({ kind }: ResourceKey, events: PastEvent[]): PastEvent[] {
  const whole = new Set(events);
  return (resolve(kind, events).basis as PastEvent[]).map((event) =>
    whole.has(event) ? event : { ...event, size: JSON.stringify(event.facts).length },
  );
}

/** Resolves past events page by page, and keeps only what the state of one `target` can depend on. */
export class PastResources {
  readonly resolved: OwnResolution[] = [];
  /** How many events changed the target. */
  changes = 0;
  private lastChange?: Instant;
  private firstEvent?: Instant;
  /** The resource whose events may go on in the next page. */
  private open?: { key: ResourceKey; events: PastEvent[] };

  constructor(
    private readonly target: ResourceKey,
    private readonly memory: BudgetShare,
  ) {}

  /** When the last event that changed the target was received, or else the first of all. */
  get changedAt(): Instant | undefined {
    return this.lastChange ?? this.firstEvent;
  }

  add(page: readonly PastEvent[]): void {
    for (const event of page) this.count(event);
    for (const history of byResource(page)) {
      if (this.open && keyText(this.open.key) === keyText(history.key)) {
        history.events = [...basisOf(history.key, this.open.events), ...history.events];
      } else {
        this.close();
      }
      this.open = history;
    }
    this.checkLimits();
  }

  /** Call this once the last resource has all its events. */
  close(): void {
    if (!this.open) return;
    const { key, events } = this.open;
    const { state, money, said } = resolve(key.kind, events);
    // No resource depends on another's metadata, which can be large.
    if (state && keyText(key) !== keyText(this.target)) state.metadata = '{}';
    this.resolved.push({ key, state, money, said });
    this.open = undefined;
  }

  private count({ kind, resource_id, received_at, changed, changed_order }: PastEvent): void {
    const { target } = this;
    if (!this.firstEvent || compareInstants(received_at, this.firstEvent) < 0)
      this.firstEvent = received_at;
    const changedTarget =
      kind === target.kind
        ? changed && resource_id === target.id
        : target.kind === 'order' && changed_order;
    if (!changedTarget) return;
    this.changes++;
    if (compareInstants(received_at, this.lastChange) > 0) this.lastChange = received_at;
  }

  private checkLimits(): void {
    const events = this.open?.events ?? [];
    const bytes = events.reduce(
      (sum, { size }) => sum + size,
      this.resolved.length * RESOURCE_BYTES,
    );
    if (events.length > MAX_AS_OF_ITEMS)
      throw tooLargeForAsOf(`${MAX_AS_OF_ITEMS} events that all still count`);
    if (bytes > MAX_AS_OF_BYTES)
      throw tooLargeForAsOf(`${MAX_AS_OF_BYTES / 2 ** 20} MiB of events that all still count`);
    if (!this.memory.resize(bytes)) {
      throw new Refusal('overloaded', 'too many large as_of reads are running; try again');
    }
  }
}
