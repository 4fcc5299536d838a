import { Module } from '@nestjs/common';
import { IngestionModule } from '../ingestion/ingestion.module.js';
import { ImportController } from './import.controller.js';
import { Imports } from './imports.js';

@Module({ imports: [IngestionModule], controllers: [ImportController], providers: [Imports] })
export class ImportModule {}
