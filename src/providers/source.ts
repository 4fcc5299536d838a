import type { Mode } from '../domain/kinds/mode.js';
import type { Provider, SourceOptions } from './provider.js';

/** One configured sender. */
export interface Source extends SourceOptions {
  readonly name: string;
  readonly type: string;
  readonly provider: Provider;
  /** False for a generic source with no `MODE`, which is most often the shop itself. */
  readonly hasMode: boolean;
  /** For a source with no mode: the order prefixes of all sources, which give its events theirs. */
  readonly prefixModes?: readonly { readonly prefix: string; readonly mode: Mode }[];
  /** The secrets by key id. All are accepted at the same time, so that one can be rotated. */
  readonly secrets: ReadonlyMap<string, string>;
  /** How many seconds a signed timestamp may be in the past or in the future. */
  readonly tolerance: number;
  readonly orderIdPattern?: RegExp;
  readonly orderPrefix: string;
  /** Set when the source can look things up. */
  readonly lookups?: { readonly url: string; readonly key: string };
}

export function isLiveSource({ hasMode, mode }: Source): boolean {
  return hasMode && mode === 'live';
}

/** The name of one of a source's settings, for messages that say what to change. */
export function settingOf(source: string, option: string): string {
  return `SOURCES__${source.toUpperCase().replaceAll('-', '_')}__${option}`;
}
