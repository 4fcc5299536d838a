import { Module } from '@nestjs/common';
import { DomainModule } from '../domain/domain.module.js';
import { OpenApiService } from '../platform/openapi/openapi.service.js';
import { DeliveriesController } from './api/deliveries.controller.js';
import { EndpointsController } from './api/endpoints.controller.js';
import { MessagesController } from './api/messages.controller.js';
import { describeOutbound } from './api/openapi.js';
import { Deliveries } from './deliveries.js';
import { Attempts } from './dispatch/attempts.js';
import { Dispatcher } from './dispatch/dispatcher.js';
import { Sender } from './dispatch/sender.js';
import { Tidying } from './dispatch/tidying.js';
import { AddressGuard } from './endpoints/address-guard.js';
import { Endpoints } from './endpoints/endpoints.js';
import { KeyRotation } from './endpoints/key-rotation.js';
import { TestCall } from './endpoints/test-call.js';
import { Vault } from './endpoints/vault.js';
import { MessageRemover } from './message-remover.js';
import { Outbox } from './outbox/outbox.js';

@Module({
  imports: [DomainModule],
  controllers: [MessagesController, EndpointsController, DeliveriesController],
  providers: [
    AddressGuard,
    Attempts,
    Deliveries,
    Dispatcher,
    Endpoints,
    KeyRotation,
    Outbox,
    Sender,
    TestCall,
    Tidying,
    Vault,
    MessageRemover,
  ],
  exports: [MessageRemover],
})
export class DeliveryModule {
  constructor(openApi: OpenApiService) {
    openApi.extend(describeOutbound);
  }
}
