import type { Findings } from '../check/findings.ts';
import { CAP_MIB } from '../stack/memory.ts';
import { POOL_SIZE, REPLICA_COUNT } from '../stack/stack.ts';

/** What is measured while a run goes on, and the most that each may be. */
const LIMITS = {
  wait: { name: 'wait of an unrelated order', most: 2000, unit: 'ms' },
  liveness: { name: 'answer of /health/live', most: 1000, unit: 'ms' },
  memory: { name: 'memory of a replica', most: CAP_MIB, unit: 'MiB' },
  read: { name: 'read of a locked table', most: 5000, unit: 'ms' },
  connections: {
    name: 'use of the database',
    most: REPLICA_COUNT * POOL_SIZE,
    unit: 'connections',
  },
};

const ALWAYS_MEASURED = ['wait', 'liveness', 'memory'];

type Gauge = keyof typeof LIMITS;

/** Keeps the highest value of each measure in each period of a run. */
export class Gauges {
  /** The fault that is under way, or was the last. */
  period = 'the start';
  private readonly peaks = new Map<Gauge, Map<string, number>>();

  note(gauge: Gauge, value: number, period = this.period): void {
    const peaks = this.peaks.getOrInsert(gauge, new Map());
    peaks.set(period, Math.max(value, peaks.get(period) ?? -Infinity));
  }

  /** Prints the worst value of each measure, and adds a finding for each that passed its limit. */
  report(findings: Findings): void {
    for (const [gauge, { name, most, unit }] of Object.entries(LIMITS)) {
      const peaks = [...(this.peaks.get(gauge as Gauge) ?? [])].sort(([, a], [, b]) => b - a);
      const describe = ([period, value]: [string, number]) =>
        `${Math.ceil(value)} ${unit}, in ${period}`;
      if (peaks[0]) console.log(`Worst ${name}: ${describe(peaks[0])}`);
      if (ALWAYS_MEASURED.includes(gauge) && !peaks[0])
        findings.broken.push(`no ${name} was measured`);
      const excesses = peaks.filter(([, value]) => value > most).map(describe);
      if (excesses.length > 0)
        findings.broken.push([`${name} over ${most} ${unit}:`, ...excesses].join('\n    '));
    }
  }
}
