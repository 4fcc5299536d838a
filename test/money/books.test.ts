import { Agent, request } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { audit, auditShipments, type Disagreement } from '../../chaos/books/audit.ts';
import { makeHistory } from '../../chaos/books/generator.ts';
import { webhooksOf } from '../../chaos/books/webhooks.ts';
import { Random } from '../../chaos/random.ts';
import { sign, SOURCES, type Webhook } from '../../chaos/wire-format.ts';
import { drained, subscribe } from '../delivery/receiver.ts';
import { useService } from '../support/service.ts';

// An order's id is the seed of its history and of the order of its webhooks, so
// `BOOKS_FROM=1234 BOOKS_HISTORIES=1` repeats a failure of order 1234.
const FROM = Number(process.env.BOOKS_FROM ?? 1);
const COUNT = Number(process.env.BOOKS_HISTORIES ?? 200);
const MAX_REPORTED = 5;

const service = useService(SOURCES);

/** One history in four arrives as it was sent. In all of them, one webhook in five comes again. */
function arrivalsOf(history) {
  const random = new Random(Number(history.orderId), 'arrivals');
  const inOrder = random.chance(0.25);
  const sent = webhooksOf(history).flatMap((each) => (random.chance(0.2) ? [each, each] : [each]));
  return { history, inOrder, webhooks: inOrder ? sent : random.shuffle(sent) };
}

/**
 * Sends each order's next webhook only when its last one is projected. Otherwise they would be
 * projected together, and the states in between could never ship anything.
 */
async function playInRounds(queues: Webhook[][]) {
  const dispatcher = new Agent({ connections: 32 });
  onTestFinished(() => dispatcher.close());
  const post = async (webhook: Webhook) => {
    const options = { method: 'POST', body: webhook.body, headers: sign(webhook), dispatcher };
    const answer = await request(`${service.url}/webhooks/${webhook.source}`, options);
    expect(await answer.body.text(), webhook.body).toMatch(/"reason":"(queued|duplicate|ignored)"/);
  };
  for (let round = 0; queues.some((queue) => round < queue.length); round++) {
    await Promise.all(queues.flatMap((queue) => queue.slice(round, round + 1)).map(post));
    await service.settled();
  }
}

function report(found: Disagreement[], plays: ReturnType<typeof arrivalsOf>[]): string {
  const groups = [...Map.groupBy(found, ({ history }) => history)];
  const reports = groups.slice(0, MAX_REPORTED).map(([history, own]) => {
    const problems = own.slice(0, 10).map(({ problem }) => `! ${problem}`);
    if (!history) return problems.join('\n');
    const { webhooks } = plays.find((play) => play.history === history)!;
    const arrivals = webhooks.map(({ id, type }) => `${id.split('_').at(-1)} ${type}`).join(', ');
    return [`Order ${history.orderId}`, ...problems, ...history.diary, `Arrived: ${arrivals}`].join(
      '\n',
    );
  });
  return reports.join('\n\n');
}

test(
  'orders, movements, totals and shipments equal the books',
  { timeout: 60_000 + 100 * COUNT },
  async () => {
    const histories = Array.from({ length: COUNT }, (_, index) => makeHistory(FROM + index));
    const plays = histories.map(arrivalsOf);
    const warehouse = await subscribe(service, { event_types: ['order.fulfillable'] });

    await playInRounds(plays.map(({ webhooks }) => webhooks));
    await drained(service, warehouse);

    const inOrder = new Set(plays.filter((play) => play.inOrder).map(({ history }) => history));
    const messages = warehouse.requests.map(({ body }) => body);
    const found = [
      ...auditShipments(histories, messages, inOrder),
      ...(await audit(service.url, histories)),
    ];
    expect(found.length, report(found, plays)).toBe(0);
  },
);
