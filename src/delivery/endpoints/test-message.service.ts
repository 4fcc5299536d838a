import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Clock } from '../../platform/scheduling/clock.js';
import type { TestResult } from '../api/endpoint.dto.js';
import { Sender } from '../dispatch/sender.js';
import { Target } from '../dispatch/target.js';
import { TEST_MESSAGE } from '../outbox/own-types.js';
import { EndpointsService } from './endpoints.service.js';

/** Sends an `endpoint.test` message at once and returns the result. Nothing is queued or stored. */
@Injectable()
export class TestMessageService {
  constructor(
    private readonly endpoints: EndpointsService,
    private readonly sender: Sender,
    private readonly clock: Clock,
  ) {}

  async send(id: string): Promise<TestResult> {
    const target = new Target(await this.endpoints.secretsOf(id));
    const message = {
      event_id: TEST_MESSAGE.idPrefix + randomUUID(),
      event_type: TEST_MESSAGE.type,
      created: this.clock.now(),
      idempotency_key: null,
      resource: JSON.stringify({ id }),
      context: null,
    };
    const sent = await this.sender.send(target, message, 1);
    return {
      delivered: sent.error === undefined,
      event_id: message.event_id,
      request_id: sent.request_id,
      duration_ms: sent.duration_ms,
      status_code: sent.status_code ?? null,
      error: sent.error ?? null,
      response: sent.response ?? null,
    };
  }
}
