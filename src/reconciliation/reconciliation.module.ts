import { Module } from '@nestjs/common';
import { DomainModule } from '../domain/domain.module.js';
import { KINDS } from '../domain/kinds/kinds.js';
import { IngestionModule } from '../ingestion/ingestion.module.js';
import { Answers } from './answers.js';
import { BackfillController } from './api/backfill.controller.js';
import { reconcileController } from './api/reconcile.controller.js';
import { Backfills } from './backfills.js';
import { LookupReports } from './lookup-reports.js';
import { LookupRunner } from './lookup-runner.js';
import { LookupWorker } from './lookup-worker.js';
import { Prompts } from './prompts.js';
import { ProviderCalls } from './provider-calls.js';
import { Reconciler } from './reconciler.js';
import { Sweeps } from './sweeps.js';

@Module({
  imports: [DomainModule, IngestionModule],
  controllers: [...KINDS.map(reconcileController), BackfillController],
  providers: [
    Answers,
    Backfills,
    LookupReports,
    LookupRunner,
    LookupWorker,
    Prompts,
    ProviderCalls,
    Reconciler,
    Sweeps,
  ],
  exports: [LookupReports],
})
export class ReconciliationModule {}
