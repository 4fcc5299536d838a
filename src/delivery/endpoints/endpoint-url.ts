const MAX_URL_LENGTH = 2048;
const MASK = '***';

/**
 * Normalizes an HTTP URL, or returns `undefined` if the text is not one. It is stricter than `URL`,
 * which repairs mistakes such as a missing slash or a backslash.
 */
export function readUrl(text: string): string | undefined {
  const trimmed = text.trim();
  const wellFormed =
    /^https?:\/\/[^/\\\s][^\\\s]*$/i.test(trimmed) && trimmed.length <= MAX_URL_LENGTH;
  if (!wellFormed || !URL.canParse(trimmed)) return undefined;
  const url = Object.assign(new URL(trimmed), { hash: '' });
  return url.port === '0' ? undefined : url.href;
}

/** Hides the user name as well as the password, because the user name is often a token. */
export function maskCredentials(href: string): string {
  const url = new URL(href);
  if (!url.username && !url.password) return href;
  return Object.assign(url, { username: MASK, password: '' }).href;
}

export function isMasked(href: string): boolean {
  return new URL(href).username === MASK;
}

export function withoutCredentials(href: string): string {
  return Object.assign(new URL(href), { username: '', password: '' }).href;
}
