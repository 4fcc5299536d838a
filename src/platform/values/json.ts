import { messageOf, Refusal } from './refusal.js';

/** JSON text that is written out as it is: a number that a double would round, or a stored value. */
export class RawJson {
  constructor(readonly text: string) {}
}

export type Json = null | boolean | number | string | RawJson | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

const MAX_DEPTH = 100;
/** A value can take a hundred times its bytes in memory, so the size of a body is no bound on that. */
export const MAX_VALUES = 500_000;

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
/** Every decimal of up to 15 digits survives a double. */
const EXACT_LENGTH = 15;
/** No number that is left as it was reaches this, so its multiples can stand for the long ones. */
const MARK = 1e15;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const utf8 = new TextDecoder();

export function isObject(value: unknown): value is JsonObject {
  return (
    typeof value === 'object' &&
    value !== null &&
    !Array.isArray(value) &&
    !(value instanceof RawJson)
  );
}

/** The value if it is an object, else an empty one, so that optional paths read without checks. */
export function objectOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

export function objectsOf(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** A string, or a number with every digit it was written with. */
export function textOf(value: Json | undefined): string | undefined {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return String(value);
  return value instanceof RawJson ? value.text : undefined;
}

/**
 * Parses untrusted JSON without rounding a number. One scan refuses what is too deep or too much before
 * any of it is allocated and finds the long numbers, so that the native parser can do the rest.
 */
export function parseJson(input: Buffer | string): Json {
  const bytes = typeof input === 'string' ? Buffer.from(input) : input;
  const long: string[] = [];
  const marked = markLongNumbers(bytes, long);
  try {
    const value = JSON.parse(utf8.decode(marked)) as Json;
    return marked === bytes ? value : restoreLongNumbers(value, long);
  } catch (error) {
    const position = marked === bytes ? /at position \d+/.exec(messageOf(error)) : null;
    throw new Refusal('invalid_json', `the body is not valid JSON ${position?.[0] ?? ''}`.trim());
  }
}

function markLongNumbers(bytes: Buffer, long: string[]): Buffer {
  const end = bytes.length;
  const parts: string[] = [];
  let copied = 0;
  let depth = 0;
  let values = 1;
  for (let at = 0; at < end; at++) {
    const code = bytes[at] as number;
    if (code <= 0x20) continue;
    if (code === QUOTE) {
      for (at++; at < end && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (code === 0x2c || code === 0x5b || code === 0x7b) {
      if (++values > MAX_VALUES) {
        throw new Refusal('too_large', `the JSON has more than ${MAX_VALUES} values`);
      }
      if (code !== 0x2c && ++depth > MAX_DEPTH) {
        throw new Refusal('too_large', `the JSON is nested deeper than ${MAX_DEPTH} levels`);
      }
    } else if (code === 0x5d || code === 0x7d) {
      depth--;
    } else if (code === 0x2d || (code >= 0x30 && code <= 0x39)) {
      const start = at;
      let exponent = false;
      for (; at + 1 < end; at++) {
        const next = bytes[at + 1] as number;
        if (next === 0x65 || next === 0x45) exponent = true;
        else if (next < 0x2b || next > 0x39 || next === 0x2c) break;
      }
      if (!exponent && at - start < EXACT_LENGTH) continue;
      const number = bytes.toString('latin1', start, at + 1);
      if (!NUMBER.test(number)) continue;
      parts.push(`${bytes.toString('latin1', copied, start)}${long.push(number)}e15`);
      copied = at + 1;
    }
  }
  return copied === 0
    ? bytes
    : Buffer.from(parts.join('') + bytes.toString('latin1', copied), 'latin1');
}

function restoreLongNumbers(value: Json, long: string[]): Json {
  if (typeof value === 'number' && value >= MARK) {
    return new RawJson(long[Math.round(value / MARK) - 1] as string);
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => restoreLongNumbers(item, long));
  const object = value as JsonObject;
  for (const key in object) object[key] = restoreLongNumbers(object[key] as Json, long);
  return object;
}

/** Like `JSON.stringify`, but writes `RawJson` as it is. Sorted keys make equal values equal text. */
export function writeJson(value: unknown, keyOrder: 'given' | 'sorted' = 'given'): string {
  if (typeof value !== 'object' || value === null || value instanceof Date) {
    return JSON.stringify(value ?? null);
  }
  if (value instanceof RawJson) return value.text;
  if (Array.isArray(value)) return `[${value.map((item) => writeJson(item, keyOrder)).join(',')}]`;
  const object = value as Record<string, unknown>;
  const keys = keyOrder === 'sorted' ? Object.keys(object).sort() : Object.keys(object);
  let members = '';
  for (const key of keys) {
    if (object[key] === undefined) continue;
    members += `${members && ','}${JSON.stringify(key)}:${writeJson(object[key], keyOrder)}`;
  }
  return `{${members}}`;
}
