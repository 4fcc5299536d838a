import { isObject, type Json, objectOf, parseJson, textOf } from '../../platform/values/json.js';
import { storable } from '../../platform/values/text.js';
import { checkOrderId } from '../../providers/check-statement.js';
import type { Source } from '../../providers/source.js';

/** The customer or order to erase: the resource field that holds its id, and that id. */
export interface ErasureTarget {
  field: 'customer_id' | 'order_id';
  id: string;
}

const ID_PROPERTIES = {
  customer_id: ['customer_id', 'customer'],
  order_id: ['order_id', 'order', 'external_id', 'reference_id', 'client_reference_id'],
};

/**
 * Returns search terms, of which any body that names the target contains at least one. Each is the
 * longest run of the id's characters that JSON or a form would not escape. An order's id is also
 * taken without each source's `ORDER_PREFIX`, because providers send it that way.
 */
export function searchTermsFor({ field, id }: ErasureTarget, sources: Iterable<Source>): string[] {
  const prefixes = field === 'order_id' ? [...sources].map(({ orderPrefix }) => orderPrefix) : [];
  const spellings = ['', ...prefixes].filter((prefix) => id.startsWith(prefix));
  const terms = spellings.map((prefix) => {
    const words = id.slice(prefix.length).split(/\ufdd0.{4}|[^\w-]/);
    return words.reduce((longest, word) => (word.length > longest.length ? word : longest));
  });
  return [...new Set(terms)];
}

/**
 * Checks whether the body of an event with no facts names the target. The id must be in a property
 * such as `customer_id`, or be the id of the object that an event such as `customer.updated` is
 * about. The same text anywhere else is taken to be a coincidence.
 */
export function bodyNamesTarget(
  event: { body: Buffer; type: string | null },
  { field, id }: ErasureTarget,
  source: Source | undefined,
): boolean {
  const isTargetId = (value: Json | undefined): boolean => {
    const text = textOf(isObject(value) ? value.id : value);
    if (!text) return false;
    return id === (field === 'order_id' && source ? orderIdAt(source, text) : storable(text));
  };
  const namedWithin = (value: Json | undefined): boolean => {
    if (Array.isArray(value)) return value.some(namedWithin);
    const members = Object.entries(objectOf(value));
    return members.some(
      ([name, v]) => (ID_PROPERTIES[field].includes(name) && isTargetId(v)) || namedWithin(v),
    );
  };

  const body = objectOf(readBody(event.body));
  const own = [body, body.data, objectOf(body.data).object, body.resource, body.resource_id];
  const ownEventType = new RegExp(`^${field.replace('_id', '')}s?[./][^./]+$`, 'i');
  return namedWithin(body) || (ownEventType.test(event.type ?? '') && own.some(isTargetId));
}

function orderIdAt(source: Source, text: string): string | undefined {
  try {
    return checkOrderId(text, 'order_id', source);
  } catch {
    return undefined;
  }
}

/** A custom provider's body may be a form. */
function readBody(body: Buffer): Json {
  try {
    return parseJson(body);
  } catch {
    return Object.fromEntries(new URLSearchParams(body.toString()));
  }
}
