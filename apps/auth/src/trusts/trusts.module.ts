import { Module } from '@nestjs/common';
import { ProjectsModule } from '../projects/projects.module.js';
import { RulesModule } from '../rules/rules.module.js';
import { IssuersService } from './issuers.service.js';
import { TrustsController } from './trusts.controller.js';
import { TrustsService } from './trusts.service.js';
import { WorkloadTokensService } from './workload-tokens.service.js';

@Module({
  imports: [ProjectsModule, RulesModule],
  controllers: [TrustsController],
  providers: [TrustsService, IssuersService, WorkloadTokensService],
  exports: [TrustsService, WorkloadTokensService],
})
export class TrustsModule {}
