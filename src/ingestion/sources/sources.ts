import { Refusal } from '../../platform/values/refusal.js';
import { excerpt } from '../../platform/values/text.js';
import type { Source } from '../../providers/source.js';

/** The configured sources, by name. */
export class Sources extends Map<string, Source> {
  /** Takes a name as a caller may spell it, and throws a `Refusal` if there is no such source. */
  named(name: string): Source {
    const source = this.get(name) ?? this.get(name.toLowerCase().replaceAll('_', '-'));
    if (source) return source;
    throw new Refusal('unknown_source', `no source is named ${excerpt(name, 60)}`);
  }

  hasTestSource(): boolean {
    return this.values().some(({ mode }) => mode === 'test');
  }
}
