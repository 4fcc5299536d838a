import type { ReactNode } from 'react';
import type { Kind } from '../../src/domain/kinds/kinds.js';
import { resourcePath, withQuery } from '../api/paths.js';
import type { Resource } from '../api/shapes.js';
import { label, spaced } from '../format/words.js';
import { Badge } from '../parts/badge.js';
import { Id, Money, Properties, Time } from '../parts/values.js';

const NAMES: Record<string, string> = {
  updated_at: "Sender's time",
  changed_at: 'Last change',
  current_period_end: 'Period ends',
  cancel_at_period_end: 'Ends with period',
};

export function fieldName(name: string): string {
  return NAMES[name] ?? label(name.replace(/_id$/, ''));
}

interface ValueProps {
  name: string;
  value: unknown;
  source?: string;
  currency?: string | null;
}

/** A field's value, by the sort of thing that its name says it is. */
export function FieldValue({ name, value, source, currency }: ValueProps): ReactNode {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  const text = Array.isArray(value) ? value.map(spaced).join(', ') : String(value ?? '');
  if (!text) return 'none';
  if (name === 'status' || name === 'payment_status') return <Badge word={text} />;
  if (name.startsWith('amount')) return <Money amount={text} currency={currency} />;
  if (/_(at|end)$/.test(name)) return <Time at={text} />;
  if (name === 'customer_id') return <Id href={withQuery('/search', { q: text })}>{text}</Id>;
  const kind = /^(order|invoice|subscription)_id$/.exec(name)?.[1] as Kind | undefined;
  if (kind) return <Id href={resourcePath({ kind, source, id: text })}>{text}</Id>;
  return name.endsWith('_id') ? <Id>{text}</Id> : <bdi>{text}</bdi>;
}

export function ResourceProperties({ resource }: { resource: Resource }): ReactNode {
  const {
    id,
    metadata,
    ambiguous,
    currency,
    payment_status,
    status,
    amount,
    amount_paid,
    ...rest
  } = resource;
  const rows = Object.entries({ payment_status, status, amount, amount_paid, ...rest })
    .filter(([, value]) => String(value ?? '') !== '')
    .map(([name, value]) => [
      fieldName(name),
      <FieldValue
        key={name}
        name={name}
        value={value}
        source={resource.source}
        currency={currency}
      />,
    ]);
  return <Properties of={Object.fromEntries(rows)} />;
}
