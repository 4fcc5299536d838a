import { isObject, type Json, objectOf, parseJson, textOf } from '../../platform/values/json.js';
import { storable } from '../../platform/values/text.js';
import { checkOrderId } from '../../providers/check-statement.js';
import type { Source } from '../../providers/source.js';

/** Whose data is erased: the field of a resource that names them, and its value. */
export interface Subject {
  field: 'customer_id' | 'order_id';
  id: string;
}

const MEMBERS = {
  customer_id: ['customer_id', 'customer'],
  order_id: ['order_id', 'order', 'external_id', 'reference_id', 'client_reference_id'],
};

/** Text of which a body that names the subject has at least one, however it escapes the rest. */
export function needlesFor({ field, id }: Subject, sources: Iterable<Source>): string[] {
  const prefixes = field === 'order_id' ? [...sources].map(({ orderPrefix }) => orderPrefix) : [];
  const spellings = ['', ...prefixes].filter((prefix) => id.startsWith(prefix));
  const needles = spellings.map((prefix) => {
    const words = id.slice(prefix.length).split(/\ufdd0.{4}|[^\w-]/);
    return words.reduce((longest, word) => (word.length > longest.length ? word : longest));
  });
  return [...new Set(needles)];
}

/**
 * Whether a body that gave no facts names the subject: in a member such as `customer_id`, or as the
 * id of a `customer` event's own object. The same text in any other place is a coincidence.
 */
export function names(
  event: { body: Buffer; type: string | null },
  { field, id }: Subject,
  source: Source | undefined,
): boolean {
  const isIt = (value: Json | undefined): boolean => {
    const text = textOf(isObject(value) ? value.id : value);
    if (!text) return false;
    return id === (field === 'order_id' && source ? orderIdAt(source, text) : storable(text));
  };
  const within = (value: Json | undefined): boolean => {
    if (Array.isArray(value)) return value.some(within);
    const members = Object.entries(objectOf(value));
    return members.some(([name, v]) => (MEMBERS[field].includes(name) && isIt(v)) || within(v));
  };

  const body = objectOf(readBody(event.body));
  const own = [body, body.data, objectOf(body.data).object, body.resource, body.resource_id];
  const aboutOne = new RegExp(`^${field.replace('_id', '')}s?[./][^./]+$`, 'i');
  return within(body) || (aboutOne.test(event.type ?? '') && own.some(isIt));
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
