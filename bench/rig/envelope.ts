import { envelope } from '../../dist/src/providers/envelope/index.js';
import { SECRET } from '../../test/support/environment.ts';
import { rawRequest } from './load.ts';

/** The signed webhook of an event for a source of the type `envelope`. */
export function envelopeRequest(source: string, event: object): Buffer {
  const body = Buffer.from(JSON.stringify(event));
  const { headers = {} } = envelope.sign?.(body, SECRET, Math.floor(Date.now() / 1000)) ?? {};
  return rawRequest(`/webhooks/${source}`, headers, body);
}
