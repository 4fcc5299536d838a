import { expect, onTestFinished, test, vi } from 'vitest';
import { InFlightAttempts } from './in-flight-attempts.ts';

const SIZE = 5 * 2 ** 20;

/** Whether a claim would take a large resource for the endpoint. */
function mayClaim(inFlight: InFlightAttempts, endpoint: number): boolean {
  const { bytes, reserved } = inFlight.capacityOf(endpoint);
  return Math.min(bytes, inFlight.bytesLeft - reserved) > 0;
}

test('slow endpoints with large messages leave room for a quick one, and take turns', () => {
  let now = 1;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => void vi.restoreAllMocks());
  const inFlight = new InFlightAttempts();
  const slow = [1, 2, 3, 4, 5, 6, 7];
  const startAll = () =>
    slow.flatMap((endpoint) =>
      mayClaim(inFlight, endpoint) ? inFlight.start(endpoint, SIZE) : [],
    );

  const first = startAll();
  expect(mayClaim(inFlight, 99)).toBe(false);
  now += 10_000;
  for (const attempt of first) inFlight.end(attempt);

  now += 1000;
  const second = startAll();
  expect(second).toHaveLength(4);
  expect(mayClaim(inFlight, 99)).toBe(true);

  now += 10_000;
  inFlight.end(second[0]);
  expect(startAll().map(({ endpoint }) => endpoint)).toEqual([5]);
});
