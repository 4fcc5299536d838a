import { resolve } from 'node:path';
import { Command } from 'commander';
import { MAIN } from '../test/support/process.ts';
import { audit, auditShipments } from './books/audit.ts';
import { Findings } from './check/findings.ts';
import { checkLog } from './check/log.ts';
import { checkMessages } from './check/messages.ts';
import { model } from './check/model.ts';
import { checkService } from './check/service.ts';
import { checkState, hasNoBacklog } from './check/state.ts';
import { chooseFaults, FAULT_KIND_COUNT } from './faults.ts';
import { Random } from './random.ts';
import { Receiver } from './receiver.ts';
import { runTrial, wholeNumber } from './run.ts';
import { Senders } from './senders.ts';
import { startStack } from './stack/stack.ts';
import { Storm } from './storm.ts';
import { makeTraffic } from './traffic.ts';
import { secondsSince, waitFor } from './waiting.ts';

const { seed, events, faults, main } = new Command('npm run chaos --')
  .description(
    'Sends events through a whole deployment while parts of it fail, and checks the result.',
  )
  .option('--seed <number>', 'chooses the events and the faults', wholeNumber, 1)
  .option('--events <number>', 'how many to send', wholeNumber, 4000)
  .option('--faults <number>', 'how many to cause', wholeNumber, FAULT_KIND_COUNT)
  .option('--main <file>', 'the main.js of another build to test')
  .parse()
  .opts<{ seed: number; events: number; faults: number; main?: string }>();

await runTrial(async (logs) => {
  const started = performance.now();
  const random = (use: string): Random => new Random(seed, use);
  console.log(`Seed ${seed}: ${events} events, ${faults} faults`);

  const stack = await startStack(logs, resolve(main ?? MAIN));
  const receivers = [0.05, 0.3].map((share) => new Receiver(share, random(`receiver ${share}`)));
  for (const receiver of receivers) await receiver.subscribe(stack.url);
  const senders = new Senders(stack.url, random('senders'));
  const { histories, webhooks } = makeTraffic(events, random('events'));
  const outcomes = await new Storm(stack, senders, random('timing')).run(
    webhooks,
    chooseFaults(faults, random('faults')),
  );

  const findings = new Findings();
  await waitFor('the backlogs to empty', () => hasNoBacklog(stack.url), 300).catch((error: Error) =>
    findings.broken.push(error.message),
  );
  const database = stack.databases.primary.url;
  const stored = await checkLog(database, senders.sent, findings);
  const states = model(stored);
  const resources = await checkState(stack.url, states, findings);
  const messages = await checkMessages(database, receivers, { resources, states }, findings);
  const shipments = receivers.flatMap(({ taken }) => auditShipments(histories, taken.values()));
  for (const { history, problem } of [...shipments, ...(await audit(stack.url, histories))]) {
    findings.wrong.push(history ? `order ${history.orderId}: ${problem}` : problem);
  }
  checkService(outcomes, senders.answers, findings);

  const acknowledged = [...senders.sent.values()].filter((sent) => sent.acknowledged).length;
  const answers = [...senders.answers].sort(([a], [b]) => a - b);
  const attempts = receivers.reduce((total, { requests }) => total + requests, 0);
  console.log(`
Answers: ${answers.map(([status, count]) => `${count} × ${status || 'none'}`).join(', ')}
Checked: ${acknowledged} acknowledged events, ${histories.length} orders against the books, ${resources.length} resources, ${messages} messages to ${receivers.length} endpoints (${attempts} attempts)
Took ${secondsSince(started).toFixed(0)} s`);
  return findings.report();
});
