export const MAX_ID_LENGTH = 255;

// U+FDD0 is a noncharacter, so no ordinary text is changed by using it as the escape.
// oxlint-disable-next-line no-control-regex
const UNSTORABLE_OR_ESCAPE = /[\0\p{Surrogate}\ufdd0]/gu;

/**
 * PostgreSQL text cannot hold NUL or half a surrogate pair. They are escaped, not dropped, so that
 * two ids that differ only there stay two.
 */
export function storable(text: string): string {
  return text.replace(
    UNSTORABLE_OR_ESCAPE,
    (unit) => `\ufdd0${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** An id from a URL, which may be written as the sender wrote it or as the API shows it. */
export function storedId(text: string): string {
  return text.split('\ufdd0').map(storable).join('\ufdd0');
}

/** Bounds a sender's text for a log line or an error message. */
export function excerpt(text: string, length = MAX_ID_LENGTH): string {
  return storable(text.length > length ? `${text.slice(0, length)}…` : text);
}

export function isTooLongForId(text: string): boolean {
  if (text.length <= MAX_ID_LENGTH) return false;
  return text.length > 2 * MAX_ID_LENGTH || Array.from(text).length > MAX_ID_LENGTH;
}

/** Orders by code unit, the same in every locale. An absent value is lowest. */
export function compareText(a: string | null | undefined, b: string | null | undefined): number {
  const left = a ?? '';
  const right = b ?? '';
  return left === right ? 0 : left < right ? -1 : 1;
}
