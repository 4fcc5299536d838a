import { Module } from '@nestjs/common';
import { DomainModule } from '../domain/domain.module.js';
import { ErasuresController } from './erasures.controller.js';
import { Erasures } from './erasures.js';

@Module({ imports: [DomainModule], controllers: [ErasuresController], providers: [Erasures] })
export class ErasureModule {}
