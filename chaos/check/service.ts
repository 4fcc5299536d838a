import type { Outcome } from '../storm.ts';
import type { Findings } from './findings.ts';

const MAX_RESUME_SECONDS = 5;
/**
 * The allowed statuses. 0 is no answer, and the balancer sends 502 if a replica dies during a
 * request.
 */
const EXPECTED_STATUSES = [0, 200, 202, 502, 503];

/** Checks what senders experienced: failed requests, the time to recover, and the statuses. */
export function checkService(
  outcomes: Outcome[],
  answers: Map<number, number>,
  findings: Findings,
): void {
  for (const { fault, failures, resumedAfter } of outcomes) {
    if (fault.unnoticed && failures > 0) {
      findings.broken.push(`${fault.name} failed ${failures} requests`);
    }
    if (resumedAfter > MAX_RESUME_SECONDS) {
      findings.broken.push(
        `service took ${resumedAfter.toFixed(1)} s to resume after ${fault.name}`,
      );
    }
  }
  for (const [status, count] of answers) {
    if (!EXPECTED_STATUSES.includes(status))
      findings.broken.push(`${count} requests got a ${status}`);
  }
}
