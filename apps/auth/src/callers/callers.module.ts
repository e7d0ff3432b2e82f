import { Module } from '@nestjs/common';
import { SessionsModule } from '../sessions/sessions.module.js';
import { TrustsModule } from '../trusts/trusts.module.js';
import { CallersController } from './callers.controller.js';
import { CallersService } from './callers.service.js';
import { LastUseService } from './last-use.service.js';
import { MachinesService } from './machines.service.js';
import { SpendersService } from './spenders.service.js';

@Module({
  imports: [SessionsModule, TrustsModule],
  controllers: [CallersController],
  providers: [CallersService, LastUseService, MachinesService, SpendersService],
})
export class CallersModule {}
