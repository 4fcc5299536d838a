import { isUtf8 } from 'node:buffer';
import { isObject, textOf, writeJson } from '../../platform/values/json.js';
import { Refusal } from '../../platform/values/refusal.js';
import { Payload } from '../../providers/payload.js';

export const MAX_LINES = 10_000;

const NEWLINE = 0x0a;
const BLANK = new Set(Buffer.from(' \t\r'));
const BYTE_ORDER_MARK = Buffer.from('\ufeff');

/** Splits text into trimmed lines, so that an event's hash does not depend on line ends or blanks. */
export function linesOf(text: Buffer): Buffer[] {
  const lines: Buffer[] = [];
  for (let start = 0; start < text.length;) {
    if (lines.length === MAX_LINES) {
      throw new Refusal('too_large', `the body has more than ${MAX_LINES} lines`);
    }
    const newline = text.indexOf(NEWLINE, start);
    const end = newline === -1 ? text.length : newline;
    lines.push(trimmed(text, start, end));
    start = end + 1;
  }
  return lines;
}

function trimmed(text: Buffer, start: number, end: number): Buffer {
  // Any line can start with a byte order mark, if several files were concatenated.
  if (BYTE_ORDER_MARK.equals(text.subarray(start, start + 3))) start += 3;
  while (start < end && BLANK.has(text[start] as number)) start++;
  while (start < end && BLANK.has(text[end - 1] as number)) end--;
  return text.subarray(start, end);
}

/** A line is an event's body, or `{"headers": …, "body": …}` for a sender that needs both. */
export function payloadOf(line: Buffer): Payload {
  if (!isUtf8(line) || line.includes(0)) {
    throw new Refusal('invalid_body', 'it is not UTF-8 text; save the file as UTF-8');
  }
  if (line[0] !== 0x7b) {
    throw new Refusal('invalid_json', 'it is not a JSON object; each line must be one whole event');
  }
  if (line.includes('}\r{')) {
    throw new Refusal('invalid_json', 'lines must end in LF or CRLF, and these end in CR alone');
  }
  const payload = new Payload(line, {}, 'api');
  const object = payload.object();
  const { headers, body } = object;
  if (!isObject(headers) || body == null || Object.keys(object).length > 2) return payload;

  const named = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), textOf(value)]);
  const bytes = Buffer.from(typeof body === 'string' ? body : writeJson(body));
  return new Payload(bytes, Object.fromEntries(named) as Record<string, string>, 'api');
}
