import { Module } from '@nestjs/common';
import { IndexingModule } from '../indexing/indexing.module.js';
import { NamesModule } from '../names/names.module.js';
import { ActivityController } from './activity.controller.js';
import { ActivityRepository } from './activity.repository.js';
import { ActivityService } from './activity.service.js';
import { GenerationsService } from './generations.service.js';
import { RefusalsService } from './refusals.service.js';

@Module({
  imports: [IndexingModule, NamesModule],
  controllers: [ActivityController],
  providers: [ActivityService, GenerationsService, RefusalsService, ActivityRepository],
})
export class ActivityModule {}
