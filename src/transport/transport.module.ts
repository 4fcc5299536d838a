import { Module } from '@nestjs/common';
import { IngestionModule } from '../ingestion/ingestion.module.js';
import { RejectionsController } from './rejections.controller.js';
import { RequestRecorder } from './request-recorder.js';
import { Traffic } from './traffic.js';
import { WebhooksController } from './webhooks.controller.js';

@Module({
  imports: [IngestionModule],
  controllers: [WebhooksController, RejectionsController],
  providers: [RequestRecorder, Traffic],
  exports: [Traffic],
})
export class TransportModule {}
