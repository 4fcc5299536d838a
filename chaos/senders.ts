import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, type Dispatcher, request } from 'undici';
import type { Random } from './random.ts';
import type { Event } from './stories.ts';
import type { Sendable } from './traffic.ts';
import { sign, webhookOf } from './wire-format.ts';

const TIMEOUTS_MS = { headersTimeout: 8000, bodyTimeout: 8000 };
const RETRY_DELAYS_MS = [200, 500, 1000, 2000];

/** What the senders know of an event. */
export interface Sent {
  webhook: Sendable;
  acknowledged: boolean;
  /** How often it was answered as a new event. */
  acceptances: number;
}

/** Simulates senders that retry until they get a 2xx, send duplicates, and sometimes give up. */
export class Senders {
  readonly sent = new Map<string, Sent>();
  /** Requests by status; 0 is no answer. */
  readonly answers = new Map<number, number>();
  failures = 0;
  /** Copies of events that have not been acknowledged or given up. */
  unfinished = 0;
  private lastFailure = 0;
  private readonly inFlight = new Set<{ since: number }>();
  private readonly agent = new Agent({ connections: 64, ...TIMEOUTS_MS });
  private readonly probes = new Agent(TIMEOUTS_MS);
  private readonly url: string;
  private readonly random: Random;

  constructor(url: string, random: Random) {
    this.url = url;
    this.random = random;
  }

  send(webhook: Sendable): void {
    const { random } = this;
    const sent = this.note(webhook);
    // The books can be compared only with a service that has had all their webhooks.
    if (webhook.event && random.chance(0.1)) return void this.deliver(sent, 0, 1);
    void this.deliver(sent, 0);
    if (random.chance(0.1)) void this.deliver(sent, 0);
    if (random.chance(0.1)) void this.deliver(sent, random.between(1, 5000));
  }

  /** Sends one new event to `url`, ahead of any queue, and tells whether it was acknowledged. */
  probe(url: string): Promise<boolean> {
    const id = `probe_${this.sent.size}`;
    const event: Event = { id, source: 'shop', kind: 'probe', resourceId: id, step: 1, fields: {} };
    return this.post(this.note(webhookOf(event)), url, this.probes);
  }

  /**
   * True if no request has failed in the last second, and none has been open for longer than that.
   */
  get healthy(): boolean {
    const [oldest] = this.inFlight;
    const oneSecondAgo = performance.now() - 1000;
    return this.lastFailure < oneSecondAgo && (!oldest || oldest.since > oneSecondAgo);
  }

  private note(webhook: Sendable): Sent {
    const sent = { webhook, acknowledged: false, acceptances: 0 };
    this.sent.set(webhook.id, sent);
    return sent;
  }

  private async deliver(sent: Sent, delay: number, tries = Infinity): Promise<void> {
    this.unfinished++;
    for (let tried = 0, wait = delay; tried < tries; tried++) {
      if (wait) await sleep(wait);
      if (await this.post(sent, this.url, this.agent)) break;
      wait = RETRY_DELAYS_MS[Math.min(tried, RETRY_DELAYS_MS.length - 1)] as number;
    }
    this.unfinished--;
  }

  private async post(sent: Sent, url: string, dispatcher: Dispatcher): Promise<boolean> {
    const { source, body } = sent.webhook;
    const options = { method: 'POST', body, headers: sign(sent.webhook), dispatcher };
    const begun = { since: performance.now() };
    this.inFlight.add(begun);
    const { status, text } = await request(`${url}/webhooks/${source}`, options).then(
      async (answer) => ({
        status: answer.statusCode,
        text: await answer.body.text().catch(() => ''),
      }),
      () => ({ status: 0, text: '' }),
    );
    this.inFlight.delete(begun);

    this.answers.set(status, (this.answers.get(status) ?? 0) + 1);
    if (status === 202 || text.includes('"duplicate":false')) sent.acceptances++;
    if (status === 200 || status === 202) return (sent.acknowledged = true);
    this.failures++;
    this.lastFailure = performance.now();
    return false;
  }
}
