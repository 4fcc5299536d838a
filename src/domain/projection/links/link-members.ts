import type { State } from '../../kinds/resource.js';
import { linkedStates } from '../../resolve/money/linked-states.js';
import { unlinked } from '../../resolve/money/links.js';
import type { Resolution } from '../../resolve/resolve.js';
import type { LoadedResource } from '../loaded-resource.js';
import type { LockedResources } from '../locked-resources.js';
import { MAX_STEPWISE, type Step } from '../step.js';
import { hasBothKinds, linkGroups } from './link-groups.js';
import { LinkLoader } from './link-loader.js';
import { guessSearch, isMember, type LinkSearch, namedKey } from './link-search.js';

/** The state that a resource takes at a step. */
interface NewState {
  step: Step;
  loaded: LoadedResource;
  state?: State;
  /** The step that is credited with it, if any. */
  credited?: Step;
}

/** Gives the payments and invoices of `steps`, and those linked to them, their states after each step. */
export async function linkMembers(
  resources: LockedResources,
  steps: readonly Step[],
): Promise<void> {
  if (steps.length === 0) return;
  const loader = new LinkLoader(resources);
  await loader.load(
    steps.flatMap(({ loaded, own }) => namedKey(loaded.key, own.state)),
    steps.flatMap(({ loaded, own }) => searchFor(loaded, own)),
  );

  // A guess pairs those that are closest in time. A resource that keeps its partner has no better one, so
  // only those whose link has changed need to look around.
  let states: NewState[];
  let looked = new Set<LoadedResource>();
  for (;;) {
    states = statesAfter(resources, steps);
    const looking = new Set(relinked(resources, states)).difference(looked);
    looked = looked.union(looking);
    const searches = [...looking].flatMap((loaded) => searchFor(loaded, loaded.ownAtFirst));
    if (searches.length === 0 || !(await loader.load([], searches))) break;
  }

  for (const { step, loaded, state, credited } of states) {
    const transition = loaded.become(state);
    step.transitions.push(transition);
    if (credited) credited.transition = transition;
    await resources.effort.spendOn(transition);
  }
}

function searchFor({ key }: LoadedResource, own: Resolution): LinkSearch[] {
  return unlinked(key, own).flatMap((resource) => guessSearch(resource) ?? []);
}

/** Both ends of each link that has been made or broken, and those that a guess may now link. */
function relinked(resources: LockedResources, states: readonly NewState[]): LoadedResource[] {
  if (!hasBothKinds(states.map(({ loaded }) => loaded))) return [];
  const redated = new Set(
    states.flatMap(({ loaded, state }) =>
      loaded.stored?.paid_at === state?.paid_at ? [] : loaded,
    ),
  );
  return states.flatMap(({ loaded, state }) => {
    const { key, stored } = loaded;
    const freed = stored?.match_amount === null && state?.match_amount != null;
    if (key.kind === 'invoice') return freed ? loaded : [];
    const invoices = [...namedKey(key, stored), ...namedKey(key, state)].map((k) =>
      resources.of(k),
    );
    const sameLink = (stored?.invoice_id ?? null) === (state?.invoice_id ?? null);
    // Two that stay linked may now be further apart in time.
    const kept =
      sameLink && !invoices.some((invoice) => redated.has(loaded) || redated.has(invoice));
    return kept && !freed ? [] : [loaded, ...invoices];
  });
}

function statesAfter(resources: LockedResources, steps: readonly Step[]): NewState[] {
  const members = resources.all().filter(({ key }) => isMember(key));
  const groups = linkGroups(members, steps);
  const lastSteps = new Map(steps.map((step) => [groups.get(step.loaded), step]));
  const latest = new Map<LoadedResource, Step>();

  return steps.flatMap((step) => {
    latest.set(step.loaded, step);
    const linked = groups.get(step.loaded);
    const atOnce = linked && (resources.fromNothing || linked.length > MAX_STEPWISE);
    if (atOnce && lastSteps.get(linked) !== step) return [];

    const group = [step.loaded, ...(linked ?? []).filter((other) => other !== step.loaded)];
    const owns = group.map((loaded) =>
      unlinked(loaded.key, latest.get(loaded)?.own ?? loaded.ownAtFirst),
    );
    const states = linkedStates(owns.flat());
    return group.map((loaded, index): NewState => {
      const own = owns[index]?.[0];
      const credited = atOnce || index === 0 ? latest.get(loaded) : undefined;
      return { step, loaded, state: own && states.get(own), credited };
    });
  });
}
