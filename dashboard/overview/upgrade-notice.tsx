import type { ReactNode } from 'react';
import type { Totals } from '../../client/src/index.js';
import { Callout } from '../parts/layout.js';

/** Shown only while the data of an earlier release is being upgraded. */
export function UpgradeNotice({ upgrade }: Pick<Totals, 'upgrade'>): ReactNode {
  const { complete, done, total } = upgrade;
  if (complete) return null;
  const percent = Math.min(99, Math.floor((100 * done) / Math.max(total, 1)));
  return (
    <Callout tone="waiting" title={`Upgrading stored data: ${percent}%`}>
      {done.toLocaleString()} of {total.toLocaleString()} events and resources are done. New events
      are handled as usual. Until it ends, totals are incomplete and old orders may be uncorrected.
    </Callout>
  );
}
