import { Module } from '@nestjs/common';
import { DomainModule } from '../domain/domain.module.js';
import { IngestionModule } from '../ingestion/ingestion.module.js';
import { OpenApiService } from '../platform/openapi/openapi.service.js';
import { DeliveriesController } from './api/deliveries.controller.js';
import { EndpointsController } from './api/endpoints.controller.js';
import { MessagesController } from './api/messages.controller.js';
import { describeOutbound } from './api/openapi.js';
import { DeliveriesService } from './deliveries.service.js';
import { DeliveryRepository } from './delivery.repository.js';
import { AttemptRunner } from './dispatch/attempt-runner.js';
import { Dispatcher } from './dispatch/dispatcher.js';
import { LeaseExpiry } from './dispatch/lease-expiry.js';
import { QueueHealing } from './dispatch/queue-healing.js';
import { QueueMaintenance } from './dispatch/queue-maintenance.js';
import { Sender } from './dispatch/sender.js';
import { AddressGuard } from './endpoints/address-guard.js';
import { EndpointCipher } from './endpoints/endpoint-cipher.js';
import { EndpointRepository } from './endpoints/endpoint.repository.js';
import { EndpointsService } from './endpoints/endpoints.service.js';
import { KeyRotation } from './endpoints/key-rotation.js';
import { OverlapHealing } from './endpoints/overlap-healing.js';
import { PassedOverLog } from './endpoints/passed-over-log.js';
import { TestMessageService } from './endpoints/test-message.service.js';
import { MessageRemover } from './message-remover.js';
import { Outbox } from './outbox/outbox.js';

@Module({
  imports: [DomainModule, IngestionModule],
  controllers: [MessagesController, EndpointsController, DeliveriesController],
  providers: [
    AddressGuard,
    AttemptRunner,
    DeliveriesService,
    DeliveryRepository,
    Dispatcher,
    EndpointCipher,
    EndpointRepository,
    EndpointsService,
    KeyRotation,
    LeaseExpiry,
    MessageRemover,
    Outbox,
    OverlapHealing,
    PassedOverLog,
    QueueHealing,
    QueueMaintenance,
    Sender,
    TestMessageService,
  ],
  exports: [MessageRemover],
})
export class DeliveryModule {
  constructor(openApi: OpenApiService) {
    openApi.extend(describeOutbound);
  }
}
