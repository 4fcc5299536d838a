import { Injectable } from '@nestjs/common';
import type { Counter, Histogram } from 'prom-client';
import { Settings } from '../../platform/config/settings.js';
import { traceIdOf } from '../../platform/tracing/traceparent.js';
import { Log, stackOf } from '../../platform/logging/log.js';
import { Metrics } from '../../platform/metrics/metrics.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { messageOf } from '../../platform/values/refusal.js';
import { UNREADABLE_SECRET, EndpointCipher } from '../endpoints/endpoint-cipher.js';
import type { ClaimedDelivery, LaneState } from '../sql/claim-deliveries.js';
import type { AttemptRecord } from '../sql/record-attempts.js';
import { traceparentOf } from './envelope.js';
import { decideRetry } from './retry-policy.js';
import type { SendResult } from './send-result.js';
import { Sender } from './sender.js';
import { Target } from './target.js';

const RESULTS = { delivered: 'delivered', pending: 'retrying', dead: 'dead' } as const;

/** Sends one claimed delivery, decides whether to retry it, and logs and counts the result. */
@Injectable()
export class AttemptRunner {
  private readonly targets = new Map<number, { sealed: string; target?: Target }>();
  private readonly results: Counter;
  private readonly durations: Histogram;
  private readonly latency: Histogram;

  constructor(
    private readonly sender: Sender,
    private readonly cipher: EndpointCipher,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly log: Log,
    metrics: Metrics,
  ) {
    this.results = metrics.counter('webhook_delivery_attempts_total', 'Attempts', ['result']);
    for (const result of Object.values(RESULTS)) this.results.inc({ result }, 0);
    this.durations = metrics.seconds('webhook_delivery_attempt_seconds', 'How long attempts take');
    this.latency = metrics.seconds('webhook_delivery_seconds', 'From a message to its delivery');
  }

  /**
   * An attempt that meets a bug in Tangguh is a failed attempt too. It uses up a step of the retry schedule,
   * so that it cannot repeat for ever, but it does not count against the endpoint.
   */
  async run(lane: LaneState, claimed: ClaimedDelivery, until: number): Promise<AttemptRecord> {
    const { delivery, attempt, failures, created } = claimed;
    const started = this.clock.now();
    const sent = await this.send(lane, claimed);

    const now = this.clock.now();
    const decision = decideRetry(sent, {
      schedule: this.settings.retrySchedule,
      failures,
      retryClientErrors: lane.retry_client_errors,
      now,
      random: Math.random(),
    });
    const result = RESULTS[decision.status];
    this.results.inc({ result });
    this.durations.observe((now - started) / 1000);
    if (result === 'delivered') this.latency.observe((now - created) / 1000);
    const fields = {
      request_id: sent.request_id,
      trace_id: traceIdOf(traceparentOf(claimed)),
      endpoint_id: lane.id,
      delivery_id: String(delivery),
      event_id: claimed.event_id,
      event_type: claimed.event_type,
      delivery_attempt: attempt,
      reason: result,
      status: sent.status_code,
      details: sent.error,
      duration_ms: sent.duration_ms,
    };
    this.log[result === 'delivered' ? 'info' : result === 'dead' ? 'error' : 'warn'](
      fields,
      'attempt',
    );

    const lease = { endpoint: lane.endpoint, delivery, attempt, until, started, created };
    return Object.assign(lease, sent, decision);
  }

  private async send(
    lane: LaneState,
    claimed: ClaimedDelivery,
  ): Promise<Partial<SendResult> & Pick<AttemptRecord, 'internal'>> {
    try {
      const target = this.targetOf(lane);
      if (!target) return { error: UNREADABLE_SECRET };
      return await this.sender.send(target, claimed, claimed.attempt);
    } catch (error) {
      const fields = {
        endpoint_id: lane.id,
        delivery_id: String(claimed.delivery),
        event_id: claimed.event_id,
        delivery_attempt: claimed.attempt,
        details: messageOf(error),
        stack: stackOf(error),
      };
      this.log.error(fields, 'attempt failed unexpectedly');
      return { error: "internal error: see Tangguh's log", internal: true };
    }
  }

  /** Decrypts an endpoint's secrets once, and again only when they have changed. */
  private targetOf({ endpoint, id, sealed }: LaneState): Target | undefined {
    const cached = this.targets.get(endpoint);
    if (cached?.sealed === sealed) return cached.target;
    const secrets = this.cipher.decrypt(id, sealed);
    const target = secrets && new Target(secrets);
    this.targets.set(endpoint, { sealed, target });
    return target;
  }
}
