import { Agent, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { headersOf } from '../wire-format.ts';

/** As many as the balancer of deploy/haproxy.cfg lets in. */
const MAX_CONNECTIONS = 4096;

export interface FloodRequest {
  id: string;
  body: Buffer | string;
  headers?: Record<string, string>;
  source?: string;
}

/** Sends requests without retrying them, and counts the answers by status; 0 is no answer. */
export class Flood {
  readonly answers = new Map<number, number>();
  readonly acknowledged = new Set<string>();
  /** The number of 503 answers that had no `Retry-After` header. */
  withoutRetryAfter = 0;
  private readonly agent = new Agent({
    keepAlive: true,
    maxSockets: MAX_CONNECTIONS,
    maxFreeSockets: MAX_CONNECTIONS,
  });
  private readonly url: string;

  constructor(url: string) {
    this.url = url;
  }

  /** Each of `senders` sends `each` requests, one after the answer to the last. */
  async inTurn(senders: number, each: number, make: () => FloodRequest): Promise<void> {
    const send = async (): Promise<void> => {
      for (let count = 0; count < each; count++) await this.post(make());
    };
    await Promise.all(Array.from({ length: senders }, send));
  }

  /** Starts `rate` requests a second, whether or not they are answered. */
  async atRate(rate: number, seconds: number, make: () => FloodRequest): Promise<void> {
    const start = performance.now();
    const requests: Promise<void>[] = [];
    while (requests.length < rate * seconds) {
      const due = Math.min(seconds, (performance.now() - start) / 1000) * rate;
      while (requests.length < due) requests.push(this.post(make()));
      await sleep(10);
    }
    await Promise.all(requests);
  }

  close(): void {
    this.agent.destroy();
  }

  private async post({
    id,
    body,
    headers = headersOf(id, body),
    source = 'shop',
  }: FloodRequest): Promise<void> {
    const status = await new Promise<number>((resolve) => {
      const options = { method: 'POST', headers, agent: this.agent };
      request(`${this.url}/webhooks/${source}`, options, (answer) => {
        if (answer.statusCode === 503 && !answer.headers['retry-after']) this.withoutRetryAfter++;
        resolve(answer.resume().statusCode ?? 0);
      })
        .on('error', () => resolve(0))
        .end(body);
    });
    this.answers.set(status, (this.answers.get(status) ?? 0) + 1);
    if (status === 200 || status === 202) this.acknowledged.add(id);
  }
}
