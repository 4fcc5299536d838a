import { Refusal } from '../platform/values/refusal.js';

/** The values of one name in a header such as `t=1,v1=ab,v1=cd`, in lower case. */
export function valuesNamed(name: string, header: string, separator = ','): string[] {
  const prefix = `${name}=`;
  return header
    .toLowerCase()
    .split(separator)
    .map((entry) => entry.trim())
    .filter((entry) => entry.startsWith(prefix))
    .map((entry) => entry.slice(prefix.length));
}

export function sendTime(text: string | undefined, header: string): number {
  if (text !== undefined && /^\d{1,16}$/.test(text)) return Number(text);
  throw new Refusal('missing_header', `the ${header} header has no time in Unix seconds`);
}
