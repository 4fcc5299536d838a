import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Kind } from '../../src/domain/kinds/kinds.js';
import { type ResourceKey } from '../api/paths.js';
import { useSources } from '../api/queries.js';
import { tangguh } from '../api/client.js';
import { counted } from '../format/words.js';
import { Action } from '../parts/action.js';
import { type Chosen, Scope } from '../parts/filters.js';
import type { Notice } from '../parts/notices.js';

/**
 * Whether this source, or any source if none is given, can look things up at its provider. It is
 * always false with the READ_TOKEN, which may not list sources.
 */
function useLookups(source?: string | null): boolean {
  const { data = [] } = useSources();
  return data.some(({ name, lookups }) => lookups && (!source || name === source));
}

export function Reconcile({
  target,
  primary,
}: {
  target: ResourceKey;
  primary?: boolean;
}): ReactNode {
  const run = async (): Promise<Notice> => {
    const { kind, source, id } = target;
    if (kind === 'order') await tangguh.orders.reconcile(id);
    else await tangguh[`${kind}s`].reconcile(source ?? '', id);
    return { tone: 'good', text: 'Asking the provider. Anything new will show in the timeline.' };
  };
  if (!useLookups(target.source)) return null;
  return (
    <Action name="Reconcile" icon={RefreshCw} look={primary ? 'primary' : undefined} run={run} />
  );
}

export function ReconcileAll({ kind, filter }: { kind: Kind; filter: Chosen }): ReactNode {
  const run = async (): Promise<Notice> => {
    const { matched, queued } = await tangguh[`${kind}s`].reconcileAll(filter);
    return {
      tone: 'good',
      text: `Queued ${counted(queued, 'lookup')} for ${counted(matched, kind)}.`,
    };
  };
  const body = (
    <>
      <p>Tangguh asks the providers for the latest state of each, and sends on what changes.</p>
      <Scope filter={filter} />
    </>
  );
  if (!useLookups(filter.source)) return null;
  return (
    <Action
      name="Reconcile all"
      icon={RefreshCw}
      ask={{ title: `Reconcile all ${kind}s that match?`, body }}
      run={run}
    />
  );
}
