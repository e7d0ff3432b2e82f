import { Module } from '@nestjs/common';
import { SessionsModule } from '../sessions/sessions.module.js';
import { PasswordLinksService } from './password-links.service.js';
import { PasswordsController } from './passwords.controller.js';
import { PasswordsService } from './passwords.service.js';

@Module({
  imports: [SessionsModule],
  controllers: [PasswordsController],
  providers: [PasswordLinksService, PasswordsService],
  exports: [PasswordLinksService, PasswordsService],
})
export class PasswordsModule {}
