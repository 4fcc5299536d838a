import type { Address } from '../domain/kinds/fact.js';
import { type Json, textOf } from '../platform/values/json.js';
import type { Payload } from './payload.js';
import type { Source } from './source.js';

/** These ids are a sender's text and go into headers, so only plain ones are taken. */
const PLAIN_ID = /^[\w/-]{1,200}$/;

function plainId(value: Json | undefined): string | undefined {
  const text = textOf(value)?.trim();
  return text && PLAIN_ID.test(text) ? text : undefined;
}

/** Where an event's object can be fetched, if the event says more about that than its id. */
export function readAddress({ provider }: Source, payload: Payload): Address | undefined {
  const stated = provider.api?.addressOf?.(payload);
  const account = plainId(stated?.account);
  const parent = plainId(stated?.parent);
  return account || parent ? { account, parent } : undefined;
}
