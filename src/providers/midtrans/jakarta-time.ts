import type { Json } from '../../platform/values/json.js';

export const JAKARTA_OFFSET = '+07:00';

/** Midtrans writes Jakarta time with no offset. */
export function jakartaTime(value: Json | undefined): Json | undefined {
  if (typeof value !== 'string') return value ?? undefined;
  const text = value.trim();
  return /^[\d-]+[ T][\d:.]+$/.test(text) ? text + JAKARTA_OFFSET : text || undefined;
}
