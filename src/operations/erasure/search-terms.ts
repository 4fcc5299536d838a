import type { Name } from '../../ingestion/erasure/mentions.js';
import type { Source } from '../../providers/source.js';

/** Each term costs the database a pass over the text. With more than these, to parse it all is faster. */
const MAX_TERMS = 12;
/** JSON may escape any character. These begin the escapes of those that a term is made of. */
const ESCAPES = '\\u00';

/**
 * Gives terms, of which any text that has one of `names` contains at least one, or null if those are too
 * many. Each is the longest run of an id's characters that JSON or a form has no need to escape. An
 * order's id is also taken without each source's `ORDER_PREFIX`, because providers send it that way.
 */
export function searchTermsFor(
  names: readonly Name[],
  sources: readonly Source[],
): string[] | null {
  const terms = new Set<string>();
  for (const { kind, id } of names) {
    const prefixes = kind === 'order' ? sources.map(({ orderPrefix }) => orderPrefix) : [];
    for (const prefix of ['', ...prefixes].filter((one) => id.startsWith(one))) {
      const words = id.slice(prefix.length).split(/\ufdd0.{4}|[^\w-]/);
      terms.add(words.reduce((longest, word) => (word.length > longest.length ? word : longest)));
    }
    if (terms.size > MAX_TERMS) return null;
  }
  return [...terms, ESCAPES];
}
