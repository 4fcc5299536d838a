import { on } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { peakMemory } from '../stack/memory.ts';
import type { Replica } from '../stack/replica.ts';
import type { Gauges } from './gauges.ts';

const INTERVAL_MS = 100;

interface Timing {
  url: string;
  /** 0 is no answer. */
  status: number;
  milliseconds: number;
}

/** Measures each replica's memory and `/health/live` for good. Rejects if a replica ends by itself. */
export function watchVitals(replicas: Replica[], gauges: Gauges): Promise<never> {
  const stopwatch = new Worker(new URL('stopwatch.ts', import.meta.url));
  return Promise.race(
    replicas.flatMap((replica) => [
      watchProcess(replica, gauges),
      watchLiveness(replica, gauges, stopwatch),
    ]),
  );
}

async function watchProcess(replica: Replica, gauges: Gauges): Promise<never> {
  for (let last = 0; ; await sleep(INTERVAL_MS)) {
    const { process, state, url } = replica;
    if (state === 'serving' && !process.running) {
      const cause = process.child.signalCode ?? `code ${process.child.exitCode}`;
      throw new Error(`${url} ended by itself with ${cause}, in ${gauges.period}`);
    }
    // A process keeps its peak, which belongs only to the period in which it was reached.
    const peak = peakMemory(process);
    if (peak !== last) gauges.note('memory', peak);
    last = peak;
  }
}

async function watchLiveness(replica: Replica, gauges: Gauges, stopwatch: Worker): Promise<never> {
  const url = `${replica.url}/health/live`;
  for (; ; await sleep(INTERVAL_MS)) {
    if (replica.state === 'starting' || replica.state === 'frozen') continue;
    const [askedAt, asked] = [performance.now(), replica.process];
    const { status, milliseconds } = await time(stopwatch, url);
    const excused =
      status === 0 &&
      (replica.state !== 'serving' || replica.process !== asked || replica.frozenAt > askedAt);
    if (status !== 200 && !excused) throw new Error(`${url} answered ${status}`);
    const untilFrozen = replica.frozenAt > askedAt ? replica.frozenAt - askedAt : Infinity;
    gauges.note('liveness', Math.min(milliseconds, untilFrozen));
  }
}

async function time(stopwatch: Worker, url: string): Promise<Timing> {
  stopwatch.postMessage(url, []);
  for await (const [timing] of on(stopwatch, 'message') as AsyncIterable<[Timing]>) {
    if (timing.url === url) return timing;
  }
  throw new Error('the stopwatch has ended');
}
