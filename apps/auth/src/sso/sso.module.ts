import { Module } from '@nestjs/common';
import { SessionsModule } from '../sessions/sessions.module.js';
import { IdentityProviderService } from './identity-provider.service.js';
import { SsoController } from './sso.controller.js';
import { SsoService } from './sso.service.js';

@Module({
  imports: [SessionsModule],
  controllers: [SsoController],
  providers: [IdentityProviderService, SsoService],
})
export class SsoModule {}
