import type { Mode } from '../domain/kinds/mode.js';
import type { Payload } from './payload.js';
import type { Source } from './source.js';

/** The mode that a stored body states, if its source can still read it. */
export function statedMode({ provider }: Source, payload: Payload): Mode | undefined {
  try {
    return provider.mode?.(payload);
  } catch {
    // The source had another type then, and this one cannot read its body.
    return undefined;
  }
}

/**
 * The mode of an event that states none. `received` is the mode that it was given when it came, which
 * no later setting changes. Gives nothing for a generic event that names no order, as it may be about a
 * resource of either mode.
 */
export function unstatedMode(
  source: Source,
  orderId: string | null,
  received?: Mode | null,
): Mode | undefined {
  if (source.hasMode) return received ?? source.mode;
  // Such an event is stored as live for want of a better word, so only `test` was really decided.
  if (orderId === null) return received === 'test' ? received : undefined;
  return received ?? modeByPrefix(source.prefixModes, orderId);
}

export function modeByPrefix(prefixModes: Source['prefixModes'], orderId: string): Mode {
  return prefixModes?.find(({ prefix }) => orderId.startsWith(prefix))?.mode ?? 'live';
}

/** Each order prefix, longest first, with the mode of its orders: `test` if only test sources have it. */
export function prefixModesOf(sources: readonly Source[]): Source['prefixModes'] {
  const byPrefix = Map.groupBy(sources, ({ orderPrefix }) => orderPrefix);
  const prefixModes = [...byPrefix].map(([prefix, sharing]) => {
    const modes = sharing.filter(({ hasMode }) => hasMode).map(({ mode }) => mode);
    const isTest = modes.includes('test') && !modes.includes('live');
    return { prefix, mode: isTest ? 'test' : 'live' } as const;
  });
  return prefixModes.sort((a, b) => b.prefix.length - a.prefix.length);
}
