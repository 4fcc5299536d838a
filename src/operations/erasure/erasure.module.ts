import { Module } from '@nestjs/common';
import { DomainModule } from '../../domain/domain.module.js';
import { ErasureService } from './erasure.service.js';
import { ErasuresController } from './erasures.controller.js';

@Module({ imports: [DomainModule], controllers: [ErasuresController], providers: [ErasureService] })
export class ErasureModule {}
