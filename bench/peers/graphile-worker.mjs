// A typical webhook sender built on Graphile Worker: each job signs, posts and records one attempt.
import { createHmac, randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { Logger, run } from 'graphile-worker';
import pg from 'pg';
import { request } from 'undici';

const { DATABASE_URL, SECRET, PORT, CONCURRENCY } = process.env;
const key = Buffer.from(SECRET.slice('whsec_'.length), 'base64');

const pool = new pg.Pool({ connectionString: DATABASE_URL, max: 25 });
pool.on('error', console.error).on('connect', (client) => client.on('error', console.error));
await pool.query(`CREATE TABLE attempts (
  job bigint, number int, started_at timestamptz, duration_ms int, status_code smallint,
  request_id uuid, response text, PRIMARY KEY (job, number))`);

async function deliver({ url, message }, { job }) {
  const body = JSON.stringify({ ...message, delivery_attempt: job.attempts });
  const started = Date.now();
  const sent = Math.floor(started / 1000);
  const sign = (secret, prefix, as) =>
    createHmac('sha256', secret)
      .update(prefix + body)
      .digest(as);
  const requestId = randomUUID();
  const answer = await request(url, {
    method: 'POST',
    body,
    headers: {
      'content-type': 'application/json',
      'x-request-id': requestId,
      'x-webhook-id': message.event_id,
      'x-webhook-event-type': message.event_type,
      'x-webhook-timestamp': String(sent),
      'x-webhook-signature': `v1=${sign(SECRET, `${sent}.`, 'hex')}`,
      'webhook-id': message.event_id,
      'webhook-timestamp': String(sent),
      'webhook-signature': `v1,${sign(key, `${message.event_id}.${sent}.`, 'base64')}`,
    },
  });
  const response = (await answer.body.text()).slice(0, 1024);
  const status = answer.statusCode;
  await pool.query({
    name: 'attempt',
    text: 'INSERT INTO attempts VALUES ($1, $2, $3, $4, $5, $6, $7)',
    values: [
      job.id,
      job.attempts,
      new Date(started),
      Date.now() - started,
      status,
      requestId,
      response,
    ],
  });
  if (status >= 300) throw new Error(`HTTP ${status}`);
}

// The batching and the pool size come from the performance page of its documentation. It logs
// nothing for a job that succeeds, while Tangguh logs a line for each attempt.
await run({
  pgPool: pool,
  taskList: { deliver },
  logger: new Logger(() => (level, text) => level === 'error' && console.error(text)),
  noHandleSignals: true,
  preset: {
    worker: {
      concurrentJobs: Number(CONCURRENCY),
      localQueue: { size: 500 },
      completeJobBatchDelay: 0,
      failJobBatchDelay: 0,
    },
  },
});
createServer((_, response) => response.end()).listen(Number(PORT), '127.0.0.1');
