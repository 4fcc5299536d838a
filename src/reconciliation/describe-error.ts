import { stackOf } from '../platform/logging/log.js';
import { messageOf } from '../platform/values/refusal.js';
import { excerpt } from '../platform/values/text.js';
import type { LookupSource } from './lookup.js';

const MAX_DETAILS_LENGTH = 400;

/** An error's message and stack, without the source's API key, which either of them may quote. */
export function describeError(
  error: unknown,
  source: LookupSource,
): { details: string; stack: string | undefined } {
  const redact = (text: string): string => text.replaceAll(source.lookups.key, '[key]');
  const stack = stackOf(error);
  return {
    details: excerpt(redact(messageOf(error)), MAX_DETAILS_LENGTH),
    stack: stack && redact(stack),
  };
}
