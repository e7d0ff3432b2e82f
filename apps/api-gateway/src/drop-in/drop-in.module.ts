import { Module } from '@nestjs/common';
import { CallsModule } from '@toolbooth/gateway';
import { RestCallsModule } from '../calls/rest-calls.module.js';
import { DropInController, FirecrawlJobsController } from './drop-in.controller.js';
import { DropInService } from './drop-in.service.js';

@Module({
  imports: [CallsModule, RestCallsModule],
  controllers: [DropInController, FirecrawlJobsController],
  providers: [DropInService],
})
export class DropInModule {}
