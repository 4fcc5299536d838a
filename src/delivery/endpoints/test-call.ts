import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Clock } from '../../platform/scheduling/clock.js';
import type { TestResult } from '../api/endpoint.dto.js';
import { Sender } from '../dispatch/sender.js';
import { Target } from '../dispatch/target.js';
import { Endpoints } from './endpoints.js';

/** Sends one made-up message at once, past the queue, and tells what came of it. Nothing is stored. */
@Injectable()
export class TestCall {
  constructor(
    private readonly endpoints: Endpoints,
    private readonly sender: Sender,
    private readonly clock: Clock,
  ) {}

  async send(id: string): Promise<TestResult> {
    const target = new Target(await this.endpoints.accessOf(id));
    const message = {
      event_id: `test_${randomUUID()}`,
      event_type: 'endpoint.test',
      created: this.clock.now(),
      idempotency_key: null,
      resource: JSON.stringify({ id }),
    };
    const answer = await this.sender.send(target, message, 1);
    return {
      delivered: answer.error === undefined,
      event_id: message.event_id,
      request_id: answer.request_id,
      duration_ms: answer.duration_ms,
      status_code: answer.status_code ?? null,
      error: answer.error ?? null,
      response: answer.response ?? null,
    };
  }
}
