import type { StatableName } from '../domain/kinds/fact.js';
import type { Kind } from '../domain/kinds/kinds.js';
import type { Role } from '../domain/kinds/payment.js';
import type { Json, JsonObject } from '../platform/values/json.js';
import type { Mode } from './mode.js';
import type { Payload } from './payload.js';
import type { ProviderApi } from './provider-api.js';
import type { IgnoredReason, LookupTarget, QuarantineReason } from './reading.js';

/** The settings of a source that its provider may depend on. */
export interface SourceOptions {
  readonly mode: Mode;
  readonly currency?: string;
  readonly versions: readonly string[];
  /** Notifications only prompt a lookup, and its answer is what is projected. */
  readonly confirm: boolean;
}

/** All that Tangguh knows about one kind of sender. Every function is pure. */
export interface Provider {
  /** Transport: what the request claims. Throws a `Refusal` if a header is missing or unreadable. */
  signature(payload: Payload): Signature;
  /** Schema: which event this is. Throws a `Refusal` to turn the request away. */
  identify(payload: Payload, options: SourceOptions): Identity;
  /** Domain: what the event says. If this throws, the event is stored and quarantined. */
  read(payload: Payload, options: SourceOptions): Report;

  /** Headers to store with the event, in lower case. After `signature`, a replay sees only these. */
  readonly headers?: readonly string[];
  /** The mode that the event says it is of. */
  mode?(payload: Payload): Mode | undefined;
  /** Throws if a secret cannot be one of this sender's. Called once at start. */
  checkSecret?(secret: string): void;
  readonly defaultCurrency?: string;
  /** The HTTP statuses for a stored event and for a bad header; by default 200 and 401. */
  readonly answers?: { readonly stored: number; readonly badHeader: number };
  /** The body to pass on to `raw.*` subscribers, if it is not simply the JSON as it came. */
  forward?(payload: Payload): Json;
  /** Members of the body that would let a subscriber forge events, and so are never forwarded. */
  readonly secretMembers?: readonly string[];
  readonly api?: ProviderApi;
  /** For the API reference, if the format is one that Tangguh defines. */
  readonly bodySchema?: BodySchema;

  /** Signs as the sender would, for `tangguh send`. `now` is in Unix seconds. */
  sign?(body: Buffer, secret: string, now: number, type?: string): SignedRequest;
  /** Makes up an event for `tangguh send`. Throws, naming the types it knows, on any other. */
  example?(type: string, options: ExampleOptions): Json;
}

export interface BodySchema {
  name: string;
  /** As OpenAPI 3.0 writes it. */
  schema: object;
}

export interface Signature {
  /** The signed send time in Unix seconds, if the scheme has one. */
  timestamp?: number;
  /** The request is authentic if any of these equals what a live secret gives. */
  candidates: readonly string[];
  expected(secret: string): string;
}

export interface Identity {
  /** Without one, the event is known by the hash of its body. */
  id?: string;
  type?: string;
  idempotencyKey?: string;
  deliveryAttempt?: number;
}

/** The resource that an event is about. */
export interface Subject {
  kind: Kind;
  id: Json | undefined;
  /** The order it names, where there is no statement to say so. */
  orderId?: Json;
}

export type Report =
  | { subject: Subject; statements: Statement[] }
  | { subject?: Subject; lookup: LookupTarget }
  | { subject?: Subject; ignored: IgnoredReason; details: string }
  | { subject?: Subject; quarantined: QuarantineReason; details: string };

/**
 * Values as the sender wrote them, with statuses in Tangguh's words and amounts in major units.
 * They are checked afterwards, and one that does not fit quarantines the event.
 */
export type StatedFields = { [Name in StatableName]?: Json };

export interface State {
  fields: StatedFields;
  metadata?: JsonObject;
}

/** A `Fact` before it is checked. */
export interface Statement extends State {
  part?: { role: Role; id: Json | undefined };
  version?: Json;
  /** Unix seconds, or ISO 8601 with an offset. */
  time?: Json;
  statusFirst?: boolean;
  /** How often collection was tried; orders events of one time and status. */
  attempts?: Json;
  fetched?: boolean;
  mergeMetadata?: boolean;
  /**
   * The state just before this event, which orders events of one time. A sender that ever tells it
   * sets this on all its statements: to `null` where it does not.
   */
  before?: State | null;
}

export interface SignedRequest {
  headers: Record<string, string>;
  body: Buffer;
}

export interface ExampleOptions extends SourceOptions {
  /** Unix seconds. */
  readonly now: number;
  /** Random hex digits, for ids that must differ from run to run. */
  readonly unique: string;
  readonly orderId: string;
  /** In major units. */
  readonly amount: string;
}
