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

/** Every decimal of up to 15 digits survives a double. */
const MAX_EXACT_LENGTH = 15;
/** Real numbers this large are long, and have been swapped out. So any that is parsed is a placeholder. */
const FIRST_PLACEHOLDER = 1e15;
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

const SPACE = 0x20;
const QUOTE = 0x22;
const COMMA = 0x2c;
const UPPER_E = 0x45;
const OPEN_LIST = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_LIST = 0x5d;
const LOWER_E = 0x65;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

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
 * Parses untrusted JSON, and never rounds a number. `JSON.parse` can show a number's source text to a
 * reviver, but that makes parsing 5 to 13 times slower. So each long number is swapped for a placeholder
 * before the native parser runs, and swapped back after it.
 */
export function parseJson(input: Buffer | string): Json {
  const bytes = typeof input === 'string' ? Buffer.from(input) : input;
  const { text, longNumbers } = scan(bytes);
  try {
    const value = JSON.parse(utf8.decode(text)) as Json;
    return longNumbers.length === 0 ? value : restoreLongNumbers(value, longNumbers);
  } catch (error) {
    // Placeholders shift the positions.
    const position = longNumbers.length === 0 ? /at position \d+/.exec(messageOf(error)) : null;
    throw new Refusal('invalid_json', `the body is not valid JSON ${position?.[0] ?? ''}`.trim());
  }
}

/**
 * Refuses JSON that is too deep or has too many values, before any of it is allocated. On the way, it
 * takes out the numbers that a double might round, and puts `1e15`, `2e15` and so on in their place.
 */
function scan(bytes: Buffer): { text: Buffer; longNumbers: string[] } {
  const end = bytes.length;
  const longNumbers: string[] = [];
  let rewritten = '';
  let copiedUntil = 0;
  let depth = 0;
  let values = 1;
  for (let at = 0; at < end; at++) {
    const code = bytes[at] as number;
    if (code <= SPACE) continue;
    if (code === QUOTE) {
      for (at++; at < end && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (code === COMMA || code === OPEN_LIST || code === OPEN_OBJECT) {
      if (++values > MAX_VALUES) {
        throw new Refusal('too_large', `the JSON has more than ${MAX_VALUES} values`);
      }
      if (code !== COMMA && ++depth > MAX_DEPTH) {
        throw new Refusal('too_large', `the JSON is nested deeper than ${MAX_DEPTH} levels`);
      }
    } else if (code === CLOSE_LIST || code === CLOSE_OBJECT) {
      depth--;
    } else if (isInNumber(code)) {
      const start = at;
      let hasExponent = false;
      for (; at + 1 < end; at++) {
        const next = bytes[at + 1] as number;
        if (next === LOWER_E || next === UPPER_E) hasExponent = true;
        else if (!isInNumber(next)) break;
      }
      if (!hasExponent && at - start < MAX_EXACT_LENGTH) continue;
      const number = bytes.toString('latin1', start, at + 1);
      if (!NUMBER.test(number)) continue;
      rewritten += `${bytes.toString('latin1', copiedUntil, start)}${longNumbers.push(number)}e15`;
      copiedUntil = at + 1;
    }
  }
  if (longNumbers.length === 0) return { text: bytes, longNumbers };
  const text = Buffer.from(rewritten + bytes.toString('latin1', copiedUntil), 'latin1');
  return { text, longNumbers };
}

/** Whether a byte is a digit, a sign or a decimal point. */
function isInNumber(code: number): boolean {
  return (code >= 0x30 && code <= 0x39) || code === 0x2b || code === 0x2d || code === 0x2e;
}

function restoreLongNumbers(value: Json, longNumbers: string[]): Json {
  if (typeof value === 'number' && value >= FIRST_PLACEHOLDER) {
    return new RawJson(longNumbers[Math.round(value / FIRST_PLACEHOLDER) - 1] as string);
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => restoreLongNumbers(item, longNumbers));
  const object = value as JsonObject;
  for (const key in object) object[key] = restoreLongNumbers(object[key] as Json, longNumbers);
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
