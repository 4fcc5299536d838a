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
  const context = (message.context ?? NO_CONTEXT).slice(1, -1);
  return `${head.slice(0, -1)},"resource":${message.resource},${context}}`;
}
