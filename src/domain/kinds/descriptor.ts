import type { Decimal } from '../../platform/values/decimal.js';
import type { Instant } from '../../platform/values/instant.js';

/** The types that a field can have, each with its type in TypeScript. */
export interface FieldValues {
  text: string;
  /** Text, which a sender may also write as an integer. */
  id: string;
  /** An id that goes through the source's `ORDER_ID_PATTERN` and `ORDER_PREFIX`. */
  orderId: string;
  sourceName: string;
  /** One of the field's `values`. */
  word: string;
  /** Any number of the field's `values`. */
  words: string[];
  amount: Decimal;
  signedAmount: Decimal;
  currency: string;
  time: Instant;
  flag: boolean;
  counter: number;
  /** A whole number, which may be zero. */
  quantity: number;
  /** A JSON object, kept as its text. */
  json: string;
  /** A subscription's `Item[]`, as the JSON text that `writeItems` gives. */
  items: string;
}
export type FieldType = keyof FieldValues;

export interface Field {
  readonly type: FieldType;
  /** Shown in the API reference. */
  readonly description: string;
  readonly values?: readonly string[];
  readonly neverNull?: boolean;
  /** Only `resolve()` sets it. No event can state it. */
  readonly computed?: boolean;
  /** The generic formats do not read it from a member of the same name. */
  readonly notGeneric?: boolean;
  /**
   * In the generic formats its member is metadata too, and so may hold anything. It is read only if it fits.
   */
  readonly alsoMetadata?: boolean;
  /** It is stored, but not shown, and a change in it writes no message. */
  readonly hidden?: boolean;
}

export type ValueOf<F> = F extends { type: 'words'; values: readonly (infer Word)[] }
  ? Word[]
  : F extends Field
    ? FieldValues[F['type']]
    : never;

/** A query parameter of a list. One that compares with `>`, `>=` or `<` also sorts by its field. */
export interface Filter {
  readonly field: string;
  /** `has` is for a field of `words`, and also takes the word `any`. */
  readonly test: '=' | '>' | '>=' | '<' | 'has';
  readonly description: string;
}

/**
 * All that is particular to one kind of resource. Its types, columns, checks, API schemas, CSV and
 * filters follow from this. All kinds share one table, so a field name has one type in all of them.
 */
export interface KindDescriptor {
  /** From lowest to highest. Of two events that nothing else separates, the higher status wins. */
  readonly statuses: readonly string[];
  /** Its statuses can repeat, as in active, paused, active. So each event needs a version or a time. */
  readonly statusesCycle?: boolean;
  /** One resource is shared by all sources, so its key and its path have no source. */
  readonly sharedBySources?: boolean;
  /** In the order in which the API shows them. Each is a column of `tangguh.resources`. */
  readonly fields: Readonly<Record<string, Field>>;
  /** What an event can state only as an input to `resolve()`. These have no column. */
  readonly hints?: Readonly<Record<string, Field>>;
  /** Besides those that every list has. */
  readonly filters: Readonly<Record<string, Filter>>;
}
