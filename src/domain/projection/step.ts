import type { EventFacts, Fact } from '../kinds/fact.js';
import type { Resolution } from '../resolve/resolve.js';
import type { Effort } from './effort.js';
import type { LoadedResource, Transition } from './loaded-resource.js';

/**
 * Up to this many resources that depend on each other are worked out again after each event. More are
 * worked out once per batch, so that the cost of a batch does not grow with the square of its size.
 */
export const MAX_STEPWISE = 20;
/** The same limit for the events that one resource rests on, as a payment does on each of its refunds. */
const MAX_STEPWISE_BASIS = 100;

/** The event that led to a change. */
export interface Cause {
  source: string;
  event_id: string;
}

/** One event of a batch, or one resource that a repair resolves again, and what came of it. */
export class Step {
  /** What the resource's own events make of it, up to and including this step. */
  own: Resolution = { newest: [], basis: [] };
  /** Of all the resources, linked ones and orders too, that took a new state at this step. */
  readonly transitions: Transition[] = [];
  /** The transition of its own resource that it is credited with, and that of the resource's order. */
  transition?: Transition;
  orderTransition?: Transition;

  constructor(
    readonly loaded: LoadedResource,
    readonly notify: boolean,
    /** Absent for a repair. */
    readonly cause?: Cause,
    /** The facts that tell why the webhook was sent. */
    readonly news: readonly Fact[] = [],
    /** Absent if it adds no facts, as a notification that waits for its lookup. */
    readonly event?: EventFacts,
  ) {}

  /** Call it once the resource is open, for its steps in order. It also takes the events of `skipped`. */
  resolveOwn(effort: Effort, skipped: readonly Step[] = []): Promise<void> {
    const steps = [...skipped, this];
    const own = this.loaded.add(steps.flatMap(({ event }) => event ?? []));
    for (const step of steps) step.own = own;
    effort.spend(this.loaded, own.state?.metadata.length ?? 0);
    return effort.pause();
  }
}

/**
 * Resolves the steps of open resources. One that rests on very many events takes a run of its steps at
 * once, at the last of them. Gives the steps that are skipped for that reason.
 */
export async function resolveSteps(steps: readonly Step[], effort: Effort): Promise<Set<Step>> {
  const skipped = new Set<Step>();
  for (const [loaded, itsSteps] of Map.groupBy(steps, (step) => step.loaded)) {
    let run: Step[] = [];
    for (const [index, step] of itsSteps.entries()) {
      if (loaded.basis.length > MAX_STEPWISE_BASIS && itsSteps[index + 1]?.notify === step.notify) {
        run.push(step);
        skipped.add(step);
      } else {
        await step.resolveOwn(effort, run);
        run = [];
      }
    }
  }
  return skipped;
}
