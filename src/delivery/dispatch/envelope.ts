import { ENVELOPE_VERSION } from '../../platform/signatures/envelope.js';

export interface Message {
  event_id: string;
  event_type: string;
  /** When the message was written, in Unix milliseconds. */
  created: number;
  /** Without one, the event id is the key. */
  idempotency_key: string | null;
  /** JSON text, which goes into the envelope unparsed. */
  resource: string;
  /** The JSON text of its `MessageContext`. A message that no event caused may have none. */
  context: string | null;
}

const NO_CONTEXT = '{"previous":null,"cause":null,"mode":null}';

/** A stored context may end with this member, which is sent as a header and not in the body. */
const TRACE_MEMBER = /^,"traceparent":"([\da-f-]{55})"}$/;
const TRACE_MEMBER_LENGTH = ',"traceparent":""}'.length + 55;

/** The context to store for a message that continues a trace. */
export function withTraceparent(context: string | null, traceparent: string): string {
  return `${(context ?? NO_CONTEXT).slice(0, -1)},"traceparent":"${traceparent}"}`;
}

export function traceparentOf({ context }: Message): string | undefined {
  return context ? TRACE_MEMBER.exec(context.slice(-TRACE_MEMBER_LENGTH))?.[1] : undefined;
}

/** The body of one attempt, in the shape of `OutboundEnvelope`. */
export function envelopeOf(message: Message, attempt: number): string {
  const head = JSON.stringify({
    event_id: message.event_id,
    event_type: message.event_type,
    event_version: ENVELOPE_VERSION,
    occurred_at: new Date(Math.round(message.created)).toISOString(),
    delivery_attempt: attempt,
    idempotency_key: message.idempotency_key ?? message.event_id,
  });
  const end = traceparentOf(message) ? -TRACE_MEMBER_LENGTH : -1;
  const context = (message.context ?? NO_CONTEXT).slice(1, end);
  return `${head.slice(0, -1)},"resource":${message.resource},${context}}`;
}
