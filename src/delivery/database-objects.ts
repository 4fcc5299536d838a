import type { DatabaseObjects } from '../platform/database/database-objects.js';
import {
  AttemptEntity,
  DeliveryEntity,
  EndpointEntity,
  LaneEntity,
  MessageEntity,
  QueueEntity,
} from './entities.js';
import { claimDeliveries } from './sql/claim-deliveries.js';
import { eraseMessages, listMessages } from './sql/erase-messages.js';
import { healQueue } from './sql/heal-queue.js';
import { pruneMessages } from './sql/prune-messages.js';
import { publishMessage } from './sql/publish-message.js';
import { purgeDeliveries } from './sql/purge-deliveries.js';
import { readQueueHeads } from './sql/read-queue-heads.js';
import { recordAttempts } from './sql/record-attempts.js';
import { rescheduleDeliveries } from './sql/reschedule-deliveries.js';
import { retryDeliveries } from './sql/retry-deliveries.js';
import { wantedTypes } from './sql/wanted-types.js';

export const DELIVERY_OBJECTS: DatabaseObjects = {
  entities: [EndpointEntity, LaneEntity, MessageEntity, DeliveryEntity, QueueEntity, AttemptEntity],
  functions: [
    wantedTypes,
    publishMessage,
    readQueueHeads,
    claimDeliveries,
    recordAttempts,
    retryDeliveries,
    rescheduleDeliveries,
    healQueue,
    purgeDeliveries,
    pruneMessages,
    listMessages,
    eraseMessages,
  ],
};
