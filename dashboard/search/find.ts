import { type EventSummary, hasStatus, type Page } from '../../client/src/index.js';
import { type Kind, KINDS } from '../../src/domain/kinds/kinds.js';
import { readJson, tangguh } from '../api/client.js';
import { eventPath, type Filter, pathOf, resourcePath, withQuery } from '../api/paths.js';
import type { Resource } from '../resources/resource.js';

export const MAX_SEARCH_RESULTS = 20;

export interface Found {
  resources: { kind: Kind; withId: Resource[]; ofCustomer: Resource[] }[];
  events: EventSummary[];
  /** The page to go to at once, if the id can mean only one thing. */
  only?: string;
}

async function list<Item>(path: string, filter: Filter): Promise<Item[]> {
  return (await readJson<Page<Item>>(withQuery(path, { limit: MAX_SEARCH_RESULTS, ...filter })))
    .data;
}

async function listMatchingAny<Item>(path: string, filters: Filter[]): Promise<Item[]> {
  return (await Promise.all(filters.map((filter) => list<Item>(path, filter)))).flat();
}

/**
 * Searches for an id among resources, customers and events. Only the admin may list events and
 * sources.
 */
export async function find(id: string, admin: boolean): Promise<Found> {
  const sources = admin ? await tangguh.sources.list() : { data: [] };
  // A customer quotes "#1001", which is stored as "1001" or under a source's ORDER_PREFIX.
  const bare = id.replace(/^#(?=.)/, '');
  const orderIds = new Set([id, bare, ...sources.data.map((source) => source.order_prefix + bare)]);

  const ofKind = async (kind: Kind): Promise<Found['resources'][number]> => {
    const ids = (kind === 'order' ? [...orderIds] : [id]).map((each) => ({ id: each }));
    const [withId, ofCustomer] = await Promise.all([
      listMatchingAny<Resource>(`/${kind}s`, ids),
      list<Resource>(`/${kind}s`, { customer_id: id }),
    ]);
    return { kind, withId, ofCustomer };
  };
  const [resources, events] = await Promise.all([
    Promise.all(['order' as const, ...KINDS.filter((kind) => kind !== 'order')].map(ofKind)),
    listMatchingAny<EventSummary>(
      '/events',
      admin ? [{ event_id: id }, { idempotency_key: id }] : [],
    ),
  ]);

  const pages = new Set([
    ...resources.flatMap(({ kind, withId }) =>
      // A payment that has the same id as its order leads to the page of that order.
      withId.map((found) =>
        resourcePath({ ...found, kind: found.order_id === found.id ? 'order' : kind }),
      ),
    ),
    ...events.map(eventPath),
  ]);
  const customer = resources.some(({ ofCustomer }) => ofCustomer.length > 0);
  if (customer || pages.size > 0) {
    const distinct = [...new Map(events.map((event) => [eventPath(event), event])).values()];
    return {
      resources,
      events: distinct,
      only: customer || pages.size > 1 ? undefined : [...pages][0],
    };
  }

  // An order whose events are all quarantined or pending has no state, but it has a timeline.
  for (const orderId of orderIds) {
    const page = pathOf('orders', orderId);
    if (await hasTimeline(page)) return { resources, events, only: page };
  }
  return { resources, events: admin ? await list('/events', { resource_id: id }) : [] };
}

async function hasTimeline(path: string): Promise<boolean> {
  try {
    return (await list(`${path}/events`, { limit: 1 })).length > 0;
  } catch (error) {
    if (hasStatus(error, 404)) return false;
    throw error;
  }
}
