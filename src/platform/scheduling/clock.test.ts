import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Clock } from './clock.ts';

const START = 1_800_000_000_000;
let monotonic: number;
let machine: number;
let clock: Clock;
let jumps: number;

/** A sample whose answer has just come, after `roundTrip` milliseconds. */
const sample = (databaseTime: number, roundTrip = 0) =>
  clock.correct({ databaseTime, sentAt: monotonic - roundTrip, receivedAt: monotonic });

beforeEach(() => {
  [monotonic, machine, jumps] = [10_000, START + 60_000, 0];
  vi.spyOn(performance, 'now').mockImplementation(() => monotonic);
  vi.spyOn(Date, 'now').mockImplementation(() => machine);
  clock = new Clock();
  clock.onJump(() => jumps++);
  clock.now();
  sample(START - 1);
});
afterEach(() => vi.restoreAllMocks());

test("the first sample sets the time, and a step of the machine's clock only changes the skew", () => {
  machine -= 3_600_000;
  expect([clock.now(), clock.skew(), jumps]).toEqual([START, -3_540_000, 0]);
});

test('a slow sample leaves a time that it agrees with', () => {
  monotonic += 5000;
  sample(START, 5000);
  sample(START + 5000, 5000);
  expect([clock.now(), jumps]).toEqual([START + 5000, 0]);
});

test('a small correction never takes the time back, but a jump does', () => {
  expect(clock.now()).toBe(START);
  sample(START - 201);
  expect([clock.now(), jumps]).toEqual([START, 0]);
  monotonic += 300;
  expect(clock.now()).toBe(START + 100);
  sample(START - 30_001);
  expect([clock.now(), jumps]).toEqual([START - 30_000, 1]);
});
