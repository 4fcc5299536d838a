import { Module } from '@nestjs/common';
import { IngestionModule } from '../ingestion/ingestion.module.js';
import { OpenApiService } from '../platform/openapi/openapi.service.js';
import { describeInbound } from './openapi.js';
import { RejectionsController } from './rejections.controller.js';
import { RequestRecorder } from './request-recorder.js';
import { TrafficCounter } from './traffic-counter.js';
import { TrafficHealing } from './traffic-healing.js';
import { TrafficRepository } from './traffic.repository.js';
import { WebhooksController } from './webhooks.controller.js';

@Module({
  imports: [IngestionModule],
  controllers: [WebhooksController, RejectionsController],
  providers: [RequestRecorder, TrafficCounter, TrafficHealing, TrafficRepository],
  exports: [TrafficRepository],
})
export class TransportModule {
  constructor(openApi: OpenApiService) {
    openApi.extend(describeInbound);
  }
}
