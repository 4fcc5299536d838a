import type { DatabaseObjects } from '../platform/database/database-objects.js';
import { findMentions } from './erasure/sql/find-mentions.js';
import { membersOfOrders } from './repair/sql/members-of-orders.js';
import { nextResources } from './repair/sql/next-resources.js';
import { unreadEvents } from './repair/sql/unread-events.js';

export const OPERATIONS_OBJECTS: DatabaseObjects = {
  entities: [],
  functions: [findMentions, membersOfOrders, nextResources, unreadEvents],
};
