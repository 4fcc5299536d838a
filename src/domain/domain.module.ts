import { Module } from '@nestjs/common';
import { KINDS } from './kinds/kinds.js';
import { Projector } from './projection/projector.js';
import { ResourceWriter } from './projection/resource-writer.js';
import { ResourceRepository } from './queries/resource.repository.js';
import { resourcesController } from './queries/resources.controller.js';

@Module({
  controllers: KINDS.map(resourcesController),
  providers: [ResourceWriter, Projector, ResourceRepository],
  exports: [ResourceWriter, Projector, ResourceRepository],
})
export class DomainModule {}
