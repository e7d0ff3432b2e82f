import { Module } from '@nestjs/common';
import { AppsModule } from '../apps/apps.module.js';
import { SessionsModule } from '../sessions/sessions.module.js';
import { AuthorizationServerService } from './authorization-server.service.js';
import { ConsentController } from './consent.controller.js';
import { ConsentService } from './consent.service.js';
import { IdentityKeysController } from './identity-keys.controller.js';
import { MetadataDocumentsService } from './metadata-documents.service.js';
import { OauthStoreService } from './oauth-store.service.js';

@Module({
  imports: [AppsModule, SessionsModule],
  controllers: [ConsentController, IdentityKeysController],
  providers: [AuthorizationServerService, ConsentService, MetadataDocumentsService, OauthStoreService],
})
export class OauthModule {}
