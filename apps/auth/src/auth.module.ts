import { Module } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { callerChanges } from '@toolbooth/contracts';
import { DatabaseModule } from '@toolbooth/database';
import { AccessModule } from './access/access.module.js';
import { ApplyModule } from './apply/apply.module.js';
import { AppsModule } from './apps/apps.module.js';
import { AuditModule } from './audit/audit.module.js';
import { CallersModule } from './callers/callers.module.js';
import { CleanupModule } from './cleanup/cleanup.module.js';
import { CommonModule } from './common/common.module.js';
import { ErasureModule } from './erasure/erasure.module.js';
import { InvitationsModule } from './invitations/invitations.module.js';
import { KeysModule } from './keys/keys.module.js';
import { MembersModule } from './members/members.module.js';
import { NamesModule } from './names/names.module.js';
import { OauthModule } from './oauth/oauth.module.js';
import { OrganizationsModule } from './organizations/organizations.module.js';
import { ErrorPageFilter } from './pages/error-page.filter.js';
import { PasswordsModule } from './passwords/passwords.module.js';
import { PeopleModule } from './people/people.module.js';
import { ProjectsModule } from './projects/projects.module.js';
import { SecretsModule } from './secrets/secrets.module.js';
import { SignInModule } from './sign-in/sign-in.module.js';
import { SsoModule } from './sso/sso.module.js';
import { Prisma } from './storage/prisma.js';
import { TokensModule } from './tokens/tokens.module.js';
import { TrustsModule } from './trusts/trusts.module.js';

@Module({
  imports: [
    DatabaseModule.owning({
      schema: 'auth',
      migrations: new URL('../prisma/migrations/', import.meta.url),
      prisma: Prisma,
      changeFeed: callerChanges,
    }),
    AccessModule,
    ApplyModule,
    AppsModule,
    AuditModule,
    CallersModule,
    CleanupModule,
    CommonModule,
    ErasureModule,
    InvitationsModule,
    KeysModule,
    MembersModule,
    NamesModule,
    OauthModule,
    OrganizationsModule,
    PasswordsModule,
    PeopleModule,
    ProjectsModule,
    SecretsModule,
    SignInModule,
    SsoModule,
    TokensModule,
    TrustsModule,
  ],
  providers: [{ provide: APP_FILTER, useClass: ErrorPageFilter }],
})
export class AuthModule {}
