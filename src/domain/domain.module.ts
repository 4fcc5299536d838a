import { Module } from '@nestjs/common';
import { KINDS } from '../facts/kinds.js';
import { resourcesController } from './api/resources.controller.js';
import { Projections } from './projections.js';
import { Projector } from './projector.js';
import { Resources } from './resources.js';

@Module({
  controllers: KINDS.map(resourcesController),
  providers: [Projections, Projector, Resources],
  exports: [Projections, Projector, Resources],
})
export class DomainModule {}
