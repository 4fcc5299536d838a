import type { Source } from '../providers/source.js';
import { Refusal } from '../values/refusal.js';
import { excerpt } from '../values/text.js';

export function sourceNamed(sources: ReadonlyMap<string, Source>, name: string): Source {
  const source = sources.get(name) ?? sources.get(name.toLowerCase().replaceAll('_', '-'));
  if (source) return source;
  throw new Refusal('unknown_source', `no source is named ${excerpt(name, 60)}`);
}
