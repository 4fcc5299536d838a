import type { Outcome } from '../storm.ts';
import type { Findings } from './findings.ts';

const RESUME_WITHIN = 5;
/** No answer, the two 2xx, a 503, and the balancer's own for a replica that died under a request. */
const EXPECTED = [0, 200, 202, 502, 503];

/** Checks what senders had to put up with. */
export function checkService(
  outcomes: Outcome[],
  answers: Map<number, number>,
  findings: Findings,
): void {
  for (const { fault, failures, resumedAfter } of outcomes) {
    if (fault.harmless && failures > 0) {
      findings.broken.push(`${fault.name} failed ${failures} requests`);
    }
    if (resumedAfter > RESUME_WITHIN) {
      findings.broken.push(
        `service took ${resumedAfter.toFixed(1)} s to resume after ${fault.name}`,
      );
    }
  }
  for (const [status, count] of answers) {
    if (!EXPECTED.includes(status)) findings.broken.push(`${count} requests got a ${status}`);
  }
}
