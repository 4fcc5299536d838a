import { randomUUID } from 'node:crypto';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Agent } from 'undici';
import { Settings } from '../../platform/config/settings.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { SignatureTime } from '../../platform/scheduling/signature-time.js';
import { envelopeHeaders } from '../../platform/signatures/envelope.js';
import { standardHeaders } from '../../platform/signatures/standard-webhooks.js';
import { Tracing } from '../../platform/tracing/tracing.js';
import { messageOf } from '../../platform/values/refusal.js';
import { excerpt } from '../../platform/values/text.js';
import { AddressGuard } from '../endpoints/address-guard.js';
import { envelopeOf, type Message, traceparentOf } from './envelope.js';
import { ResponseHandler } from './response-handler.js';
import { type SendResult, responseExcerpt, isSuccess } from './send-result.js';
import type { Target } from './target.js';

const INTERRUPTED = new Error('Tangguh stopped before an answer came');

/** Signs and posts one attempt. It follows no redirect, and connects only where the guard allows. */
@Injectable()
export class Sender implements OnApplicationShutdown {
  private agent?: Agent;
  private loadingAgent?: Promise<Agent>;
  private readonly inFlight = new Set<ResponseHandler>();
  private readonly checkedTargets = new WeakSet<Target>();

  constructor(
    private readonly guard: AddressGuard,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly signatureTime: SignatureTime,
    private readonly tracing: Tracing,
  ) {}

  /** Loads the HTTP client on first use, so that a replica with no endpoints never pays for it. */
  private loadAgent(): Promise<Agent> {
    return (this.loadingAgent ??= import('undici').then(({ Agent }) => {
      const connect = { lookup: this.guard.lookup, timeout: this.settings.deliveryTimeout };
      return (this.agent = new Agent({ connect, headersTimeout: 0, bodyTimeout: 0 }));
    }));
  }

  /** A request that fails is a result. This rejects only for a fault in Tangguh itself. */
  async send(target: Target, message: Message, attempt: number): Promise<SendResult> {
    const agent = this.agent ?? (await this.loadAgent());
    const { deliveryTimeout } = this.settings;
    const request_id = randomUUID();
    const body = Buffer.from(envelopeOf(message, attempt));
    const headers = this.headersOf(target, message, body, request_id);
    const parent = traceparentOf(message);
    const span = this.tracing.tracer?.start('attempt', { kind: 'client', parent });
    const traceparent = span?.traceparent ?? parent;
    if (traceparent) headers.traceparent = traceparent;
    const started = performance.now();

    // The result is built after the `await`, not in the handler's callback. An error thrown there
    // would go to the HTTP client or a timer, and this promise would never settle.
    const finished = Promise.withResolvers<Error | undefined>();
    const handler = new ResponseHandler(finished.resolve);
    const cancelTimeout = this.clock.after(deliveryTimeout, () =>
      handler.abort(new Error(`timeout: no answer in ${deliveryTimeout} ms (DELIVERY_TIMEOUT)`)),
    );
    this.inFlight.add(handler);
    try {
      if (!this.checkedTargets.has(target)) this.guard.checkLiteral(target.hostname);
      this.checkedTargets.add(target);
      const { origin, path } = target;
      agent.dispatch({ origin, path, method: 'POST', headers, body }, handler);
    } catch (error) {
      handler.abort(error as Error);
    }
    const error = await finished.promise;
    cancelTimeout();
    this.inFlight.delete(handler);

    const { status, chunks } = handler;
    span?.set({
      'server.address': target.hostname,
      'http.response.status_code': status,
      'tangguh.request_id': request_id,
      'tangguh.event_id': message.event_id,
      'tangguh.event_type': message.event_type,
      'tangguh.delivery_attempt': attempt,
    });
    span?.end({ failed: !status || !isSuccess(status) });
    return {
      request_id,
      duration_ms: Math.round(performance.now() - started),
      status_code: status,
      error: status ? errorOfStatus(status) : excerpt(messageOf(error)),
      response: chunks[0] && responseExcerpt(Buffer.concat(chunks), redactions(target, headers)),
      retry_after: handler.retryAfter,
      interrupted: (error === INTERRUPTED && !status) || undefined,
    };
  }

  /** Aborts every request in flight. */
  interrupt(): void {
    for (const handler of this.inFlight) handler.abort(INTERRUPTED);
  }

  async onApplicationShutdown(): Promise<void> {
    await (await this.loadingAgent)?.destroy();
  }

  private headersOf(target: Target, message: Message, body: Buffer, requestId: string): Headers {
    const secrets = target.secretsAt(this.clock.now());
    const event = { id: message.event_id, type: message.event_type, body };
    const now = this.signatureTime.seconds();
    const headers = envelopeHeaders(event, secrets, now);
    Object.assign(headers, standardHeaders(event, secrets, now));
    headers['content-type'] = 'application/json';
    headers['user-agent'] = 'Tangguh';
    headers['x-request-id'] = requestId;
    if (target.authorization) headers.authorization = target.authorization;
    return headers;
  }
}

type Headers = Record<string, string>;

function errorOfStatus(status: number): string | undefined {
  if (isSuccess(status)) return undefined;
  return status < 400 ? `HTTP ${status}: redirects are not followed` : `HTTP ${status}`;
}

function redactions(target: Target, headers: Headers): string[] {
  const signatures = `${headers['x-webhook-signature']} ${headers['webhook-signature']}`;
  return [...target.redactions, ...(signatures.match(/[\w+/]{43,}/g) ?? [])];
}
