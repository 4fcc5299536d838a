import { randomUUID } from 'node:crypto';
import { messageOf, Refusal } from './refusal.js';

/** JSON text that is written out as it is: a number that a double would round, or a stored value. */
export class RawJson {
  constructor(readonly text: string) {}
}

export type Json = null | boolean | number | string | RawJson | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

export const MAX_DEPTH = 100;

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
/** Every decimal of up to 15 digits survives a double. */
const EXACT_LENGTH = 15;
const RAW_NUMBER_KEY = randomUUID();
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
 * Parses untrusted JSON without rounding a number. One scan refuses deep nesting before any of it
 * is allocated and finds the long numbers, so that the native parser can do the rest.
 */
export function parseJson(input: Uint8Array | string): Json {
  const text = typeof input === 'string' ? input : utf8.decode(input);
  const marked = markLongNumbers(text);
  try {
    const value = JSON.parse(marked) as Json;
    return marked === text ? value : restoreLongNumbers(value);
  } catch (error) {
    const position = marked === text ? /at position \d+/.exec(messageOf(error)) : null;
    throw new Refusal('invalid_json', `the body is not valid JSON ${position?.[0] ?? ''}`.trim());
  }
}

function markLongNumbers(text: string): string {
  let marked = '';
  let copied = 0;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 0x22) {
      at = endOfString(text, at);
    } else if (code === 0x5b || code === 0x7b) {
      if (++depth > MAX_DEPTH) {
        throw new Refusal('too_large', `the JSON is nested deeper than ${MAX_DEPTH} levels`);
      }
    } else if (code === 0x5d || code === 0x7d) {
      depth--;
    } else if (code === 0x2d || (code >= 0x30 && code <= 0x39)) {
      const start = at;
      let exponent = false;
      for (let next = text.charCodeAt(at + 1); ; next = text.charCodeAt(++at + 1)) {
        if (next === 0x65 || next === 0x45) exponent = true;
        else if (!(next >= 0x2b && next <= 0x39) || next === 0x2c) break;
      }
      if (!exponent && at - start < EXACT_LENGTH) continue;
      const number = text.slice(start, at + 1);
      if (!NUMBER.test(number)) continue;
      marked += `${text.slice(copied, start)}{"${RAW_NUMBER_KEY}":"${number}"}`;
      copied = at + 1;
    }
  }
  return copied === 0 ? text : marked + text.slice(copied);
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text.charCodeAt(before) === 0x5c) before--;
    if ((end - before) % 2 === 1) return end;
  }
  return text.length;
}

function restoreLongNumbers(value: Json): Json {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(restoreLongNumbers);
  const object = value as JsonObject;
  for (const key in object) {
    const member = object[key];
    if (key === RAW_NUMBER_KEY) return new RawJson(member as string);
    if (typeof member === 'object' && member !== null) object[key] = restoreLongNumbers(member);
  }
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
