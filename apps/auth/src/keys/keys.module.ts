import { Module } from '@nestjs/common';
import { ProjectsModule } from '../projects/projects.module.js';
import { RulesModule } from '../rules/rules.module.js';
import { ChildKeysService } from './child-keys.service.js';
import { KeysController } from './keys.controller.js';
import { KeysService } from './keys.service.js';

@Module({
  imports: [ProjectsModule, RulesModule],
  controllers: [KeysController],
  providers: [KeysService, ChildKeysService],
  exports: [KeysService],
})
export class KeysModule {}
