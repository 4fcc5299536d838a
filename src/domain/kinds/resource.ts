import type { Instant } from '../../platform/values/instant.js';
import { RawJson } from '../../platform/values/json.js';
import type { Field, ValueOf } from './descriptor.js';
import { ALL_FIELDS, type AllFields, descriptorOf, type Kind, perKind } from './kinds.js';

export interface ResourceKey {
  kind: Kind;
  /** Empty for an order, which all sources share. */
  source: string;
  id: string;
}

export function resourceKey(kind: Kind, source: string, id: string): ResourceKey {
  return { kind, source: descriptorOf(kind).sharedBySources ? '' : source, id };
}

export function keyText({ kind, source, id }: ResourceKey): string {
  return `${kind}/${source}/${id}`;
}

/** The part of a resource that its events determine. It has the fields of every kind; those of other kinds are `null`. */
export type State = { -readonly [Name in keyof AllFields]: ValueOf<AllFields[Name]> | null } & {
  /** JSON text. */
  metadata: string;
  ambiguous: boolean;
  updated_at: Instant | null;
  last_event_id: string | null;
};

/** Every state starts as a copy of this, so that all have one layout in memory. */
export const EMPTY_STATE = {
  ...Object.fromEntries(Object.keys(ALL_FIELDS).map((name) => [name, null])),
  metadata: '{}',
  ambiguous: false,
  updated_at: null,
  last_event_id: null,
} as Readonly<State>;

/** The members besides the key and the state depend on how and when the events arrived. */
export interface Resource extends ResourceKey, State {
  revision: number;
  changed_at: Instant;
  /** JSON: the values that endpoints last heard of, for fields that a backfill has changed since. */
  unannounced: string | null;
  /** The order was covered before `order.fulfillable` existed, so it may have been shipped without one. */
  covered_before_upgrade: boolean | null;
}

/** What a resource of any kind has besides its key and the fields of its descriptor. */
export const RECORD_FIELDS: Record<
  Exclude<keyof Resource, keyof ResourceKey | keyof AllFields>,
  Field
> = {
  metadata: { type: 'json', description: "The sender's other fields", neverNull: true },
  ambiguous: {
    type: 'flag',
    description: 'The highest events disagree, and nothing says which came last',
    neverNull: true,
  },
  updated_at: { type: 'time', description: "The sender's time of the highest event" },
  last_event_id: { type: 'text', description: 'The highest event' },
  changed_at: { type: 'time', description: "Tangguh's time of the last change", neverNull: true },
  revision: { type: 'counter', description: 'Rises with each change', neverNull: true },
  unannounced: { type: 'json', description: 'What no message has told of yet', hidden: true },
  covered_before_upgrade: {
    type: 'flag',
    description: 'It gets no `order.fulfillable`',
    hidden: true,
  },
};

function keyFieldsOf(kind: Kind): Record<string, Field> {
  if (descriptorOf(kind).sharedBySources) {
    return { id: { type: 'id', description: "The merchant's own id", neverNull: true } };
  }
  return {
    id: { type: 'id', description: "The sender's id", neverNull: true },
    source: { type: 'sourceName', description: 'The source that told of it', neverNull: true },
  };
}

/** The members of each kind as the API, its CSV and messages show them, in order. */
export const SHOWN_FIELDS = perKind((kind) => {
  const all = { ...keyFieldsOf(kind), ...descriptorOf(kind).fields, ...RECORD_FIELDS };
  const shown = Object.entries(all).filter(([, { hidden }]) => !hidden);
  return new Map(shown) as ReadonlyMap<keyof Resource, Field>;
});

/** The resource as the API and messages show it, ready for `writeJson`. */
export function present(resource: Resource): Record<string, unknown> {
  const shown: Record<string, unknown> = {};
  for (const [name, { type }] of SHOWN_FIELDS[resource.kind]) {
    const value = resource[name];
    shown[name] =
      (type === 'json' || type === 'items') && value !== null
        ? new RawJson(value as string)
        : value;
  }
  return shown;
}
