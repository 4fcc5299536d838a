import { Module } from '@nestjs/common';
import { DeliveryModule } from '../../delivery/delivery.module.js';
import { IngestionModule } from '../../ingestion/ingestion.module.js';
import { RetentionService } from './retention.service.js';

@Module({ imports: [IngestionModule, DeliveryModule], providers: [RetentionService] })
export class RetentionModule {}
