import type { ReactNode } from 'react';
import type { Totals } from '../../client/src/index.js';
import { formatDuration } from '../format/time.js';
import { Callout } from '../parts/layout.js';

/** One notice for each replica whose machine's clock differs from the database's. */
export function ClockNotices({ replicas }: { replicas: Totals['skewed_replicas'] }): ReactNode {
  return replicas.map(({ replica, skew_seconds: seconds }) => {
    const offset = `${formatDuration(Math.abs(seconds))} ${seconds > 0 ? 'ahead of' : 'behind'}`;
    return (
      <Callout
        key={replica}
        tone="warning"
        title={`The clock of replica ${replica} is ${offset} the database's`}
      >
        Work goes on by the database's time. Check time synchronisation on that machine, or on the
        database's if every replica is named here.
      </Callout>
    );
  });
}
