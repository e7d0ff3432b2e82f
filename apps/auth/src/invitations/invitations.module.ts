import { Module } from '@nestjs/common';
import { SessionsModule } from '../sessions/sessions.module.js';
import { InvitationsController } from './invitations.controller.js';
import { InvitationsService } from './invitations.service.js';
import { JoinController } from './join.controller.js';
import { JoinService } from './join.service.js';

@Module({
  imports: [SessionsModule],
  controllers: [InvitationsController, JoinController],
  providers: [InvitationsService, JoinService],
  exports: [InvitationsService],
})
export class InvitationsModule {}
