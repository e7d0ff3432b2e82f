import { Module } from '@nestjs/common';
import { HoldsModule } from '../holds/holds.module.js';
import { RegistryModule } from '../registry/registry.module.js';
import { ResultsModule } from '../results/results.module.js';
import { RoutingModule } from '../routing/routing.module.js';
import { JobStepsService } from './job-steps.service.js';
import { JobsController } from './jobs.controller.js';
import { JobCreationService } from './job-creation.service.js';
import { ProviderJobsService } from './provider-jobs.service.js';
import { StartOnceService } from './start-once.service.js';

@Module({
  imports: [RegistryModule, RoutingModule, HoldsModule, ResultsModule],
  controllers: [JobsController],
  providers: [JobCreationService, JobStepsService, ProviderJobsService, StartOnceService],
  exports: [JobCreationService],
})
export class JobsModule {}
