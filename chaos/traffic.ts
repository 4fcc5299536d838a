import { makeHistory } from './books/generator.ts';
import type { History } from './books/history.ts';
import { webhooksOf } from './books/webhooks.ts';
import type { Random } from './random.ts';
import { type Event, makeStory } from './stories.ts';
import { type Webhook, webhookOf } from './wire-format.ts';

/** How many positions a webhook may be moved from its true order. */
const MAX_DISPLACEMENT = 60;

/** A webhook of the books, or that of a story's `event`. */
export type Sendable = Webhook & {
  event?: Event;
  /** Set if an erasure must remove its body, or may, because the two came at the same time. */
  erasure?: 'certain' | 'possible';
};

/**
 * Makes whole histories and stories until they have `count` webhooks, and gives those in the partly
 * shuffled order in which they are sent.
 */
export function makeTraffic(
  count: number,
  random: Random,
): { histories: History[]; webhooks: Sendable[] } {
  const histories: History[] = [];
  const webhooks: Sendable[] = [];
  for (let number = random.between(1, 1e9); webhooks.length < count; number++) {
    if (random.chance(0.3)) {
      webhooks.push(...makeStory(number, random).map((event) => ({ ...webhookOf(event), event })));
    } else {
      const history = makeHistory(number);
      histories.push(history);
      webhooks.push(...webhooksOf(history));
    }
  }
  return { histories, webhooks: random.shuffle(webhooks, MAX_DISPLACEMENT) };
}
