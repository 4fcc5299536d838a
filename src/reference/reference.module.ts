import { Module } from '@nestjs/common';
import { ReferenceController } from './reference.controller.js';
import { Reference } from './reference.js';

@Module({ controllers: [ReferenceController], providers: [Reference] })
export class ReferenceModule {}
