import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Delivery } from '../../client/src/index.js';
import { tangguh } from '../api/client.js';
import { counted } from '../format/words.js';
import { Action } from '../parts/action.js';
import { type Chosen, Scope } from '../parts/filters.js';
import type { Notice } from '../parts/notices.js';

const queued = (count: number): Notice => ({
  tone: 'good',
  text: `${counted(count, 'delivery', 'deliveries')} queued to be sent now.`,
});

export function Retry({
  deliveries,
  primary,
}: {
  deliveries: Delivery[];
  primary?: boolean;
}): ReactNode {
  const run = async (): Promise<Notice> => {
    for (const { id } of deliveries) await tangguh.deliveries.retry(id);
    return queued(deliveries.length);
  };
  const again = deliveries.every(({ status }) => status === 'delivered');
  return (
    <Action
      name={again ? 'Send again' : 'Retry'}
      icon={Send}
      look={primary ? 'primary' : undefined}
      run={run}
    />
  );
}

export function RetryAll({ filter }: { filter: Chosen }): ReactNode {
  const run = async (): Promise<Notice> =>
    queued((await tangguh.deliveries.retryAll(filter)).retried);
  const body = (
    <>
      <p>Each that is dead or pending is sent now. Those that were delivered are not sent again.</p>
      <Scope filter={filter} />
    </>
  );
  return (
    <Action
      name="Retry all"
      icon={Send}
      ask={{ title: 'Retry all deliveries that match?', body }}
      run={run}
    />
  );
}
