import { Module } from '@nestjs/common';
import { QueuesModule } from '../queues/queues.module.js';
import { WebhooksModule } from '../webhooks/webhooks.module.js';
import { JobsController } from './jobs.controller.js';
import { JobsService } from './jobs.service.js';
import { ManagementService } from './management.service.js';
import { StepsService } from './steps.service.js';
import { StoppingService } from './stopping.service.js';

@Module({
  imports: [QueuesModule, WebhooksModule],
  controllers: [JobsController],
  providers: [JobsService, ManagementService, StepsService, StoppingService],
  exports: [JobsService],
})
export class JobsModule {}
