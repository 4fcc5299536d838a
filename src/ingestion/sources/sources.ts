import { Refusal } from '../../platform/values/refusal.js';
import { excerpt } from '../../platform/values/text.js';
import type { Source } from '../../providers/source.js';

export function sourceNamed(sources: ReadonlyMap<string, Source>, name: string): Source {
  const source = sources.get(name) ?? sources.get(name.toLowerCase().replaceAll('_', '-'));
  if (source) return source;
  throw new Refusal('unknown_source', `no source is named ${excerpt(name, 60)}`);
}
