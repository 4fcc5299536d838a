import { median, printTable, ratio } from './report.ts';
import type { Server } from './server.ts';

const ROUNDS = 21;

export type Read = [server: Server, path: string];

export function millisecondsOf(server: Server, paths: string[]): Promise<number[]> {
  return timeInTurns(paths.map((path) => [server, path]));
}

/** The median milliseconds of each read. They take turns, so that a drift in speed affects all alike. */
export async function timeInTurns(reads: Read[]): Promise<number[]> {
  const samples = reads.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, [server, path]] of reads.entries()) {
      const started = performance.now();
      await (await server.request('GET', path)).arrayBuffer();
      samples[index]?.push(performance.now() - started);
    }
  }
  return samples.map(median);
}

/** The paths of the lists' second pages. Once newer rows have been added, these are deep pages. */
export async function secondPages(server: Server, lists: string[]): Promise<string[]> {
  const paths = [];
  for (const list of lists) {
    const page = await server.call<{ next_cursor: string | null }>('GET', list);
    if (page.next_cursor) paths.push(`${list}&cursor=${page.next_cursor}`);
  }
  return paths;
}

/** The times of some reads, and how many rows were stored. */
interface Timing {
  rows: number;
  milliseconds: number[];
}

/** Prints how much longer each read takes with more rows, the worst first. */
export function printGrowth(title: string, paths: string[], few: Timing, many: Timing): void {
  const rows = paths.map((path, index) => ({
    call: path.replace(/&cursor=.*/, ', deep').replace(/=(20\d\d-|ep_)[^,]*/, '=…'),
    [`ms at ${few.rows}`]: few.milliseconds[index],
    [`ms at ${many.rows}`]: many.milliseconds[index],
    ratio: ratio(many.milliseconds[index] ?? NaN, few.milliseconds[index] ?? NaN),
  }));
  printTable(
    `${title}, medians of ${ROUNDS}`,
    rows.sort((a, b) => parseFloat(b.ratio) - parseFloat(a.ratio)),
  );
}
