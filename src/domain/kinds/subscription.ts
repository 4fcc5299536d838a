import type { KindDescriptor } from './descriptor.js';
import { BASE_FIELDS, statusField } from './shared-fields.js';

const statuses = ['incomplete', 'trialing', 'active', 'past_due', 'unpaid', 'paused', 'canceled'];

export const SUBSCRIPTION = {
  statuses,
  statusesCycle: true,
  fields: {
    status: statusField(statuses),
    ...BASE_FIELDS,
    current_period_end: { type: 'time', description: 'When the paid period ends' },
    cancel_at_period_end: { type: 'flag', description: 'Whether it ends with this period' },
  },
  filters: {},
} as const satisfies KindDescriptor;
