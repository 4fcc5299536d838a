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
    items: { type: 'items', description: 'What it is for. Null if not known', alsoMetadata: true },
    user_id: {
      type: 'id',
      description:
        "The application's own id, from the metadata of the subscription or its checkout",
      notGeneric: true,
    },
    current_period_start: {
      type: 'time',
      description: 'When the paid period began',
      alsoMetadata: true,
    },
    trial_end: { type: 'time', description: 'When its trial ends or ended', alsoMetadata: true },
    cancel_at: { type: 'time', description: 'When it is set to end', alsoMetadata: true },
    ended_at: { type: 'time', description: 'When it ended', alsoMetadata: true },
    collection_paused: {
      type: 'flag',
      description: 'Whether the provider has stopped collecting its payments for now',
      alsoMetadata: true,
    },
  },
  filters: { user_id: { field: 'user_id', test: '=', description: 'Of this user' } },
} as const satisfies KindDescriptor;
