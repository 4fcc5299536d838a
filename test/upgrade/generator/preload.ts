// Loaded into a release's process before its own code. It changes when things happen, and nothing
// about how they are stored.
import { createRequire } from 'node:module';
import { isMainThread } from 'node:worker_threads';

// Pruning needs events that are days old, and the release takes all its times from `Date.now`.
const realNow = Date.now;
const offset = Number(process.env.CLOCK_OFFSET_MS);
Date.now = () => realNow() + offset;

// The projector finds no work, so an event stays as it is when a process stops just after its answer.
if (isMainThread && process.env.HOLD_PROJECTOR) {
  const { Client } = createRequire(process.argv[1]!)('pg');
  const { query } = Client.prototype;
  Client.prototype.query = function (text: unknown, ...rest: unknown[]) {
    const claimsWork = typeof text === 'string' && /^SELECT .*\btangguh\.claim_work_/.test(text);
    return query.call(this, claimsWork ? `${text} LIMIT 0` : text, ...rest);
  };
}
