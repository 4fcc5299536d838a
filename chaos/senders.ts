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
  private readonly unqueued = new Agent(TIMEOUTS_MS);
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
    if (webhook.event && random.chance(0.1)) return void this.deliver(sent, { tries: 1 });
    void this.deliver(sent);
    if (random.chance(0.1)) void this.deliver(sent);
    if (random.chance(0.1)) void this.deliver(sent, { delay: random.between(1, 5000) });
  }

  /** Sends webhooks, `atOnce` at a time and ahead of any queue, until each is acknowledged. */
  async sendNow(webhooks: Sendable[], atOnce = 32): Promise<void> {
    const left = webhooks.values();
    const sendRest = async (): Promise<void> => {
      for (const webhook of left) await this.deliver(this.note(webhook), { agent: this.unqueued });
    };
    await Promise.all(Array.from({ length: atOnce }, sendRest));
  }

  /** Sends webhooks at even intervals over some time, until each is acknowledged. */
  async sendOver(milliseconds: number, webhooks: Sendable[]): Promise<void> {
    await Promise.all(
      webhooks.map(async (webhook, index) => {
        await sleep((milliseconds * index) / webhooks.length);
        await this.sendNow([webhook], 1);
      }),
    );
  }

  /** Notes a webhook that was acknowledged before the run began. */
  remember(webhook: Sendable): void {
    Object.assign(this.note(webhook), { acknowledged: true, acceptances: 1 });
  }

  /** Sends one new event to `url`, ahead of any queue, and tells whether it was acknowledged. */
  probe(url: string): Promise<boolean> {
    const id = `probe_${this.sent.size}`;
    const event: Event = { id, source: 'shop', kind: 'probe', resourceId: id, step: 1, fields: {} };
    return this.post(this.note(webhookOf(event)), url, this.unqueued);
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
    const sent = this.sent.get(webhook.id) ?? { webhook, acknowledged: false, acceptances: 0 };
    this.sent.set(webhook.id, sent);
    return sent;
  }

  private async deliver(
    sent: Sent,
    { delay = 0, tries = Infinity, agent = this.agent } = {},
  ): Promise<void> {
    this.unfinished++;
    for (let tried = 0, wait = delay; tried < tries; tried++) {
      if (wait) await sleep(wait);
      if (await this.post(sent, this.url, agent)) break;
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
