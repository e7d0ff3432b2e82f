import { Module, type Provider } from '@nestjs/common';
import { DatabaseModule } from '@toolbooth/database';
import { Sealer, SETTINGS } from '@toolbooth/service';
import { AppsController } from './apps/apps.controller.js';
import { AuditController } from './audit/audit.controller.js';
import { CallersController } from './callers/callers.controller.js';
import { Callers } from './callers/callers.js';
import { KeysController } from './keys/keys.controller.js';
import { Mailer } from './mail/mailer.js';
import { InvitationsController } from './members/invitations.controller.js';
import { Invitations } from './members/invitations.js';
import { MembersController } from './members/members.controller.js';
import { OrganizationsController } from './organizations/organizations.controller.js';
import { Organizations } from './organizations/organizations.js';
import { ProjectsController } from './organizations/projects.controller.js';
import { FirstPeopleController } from './people/first-people.controller.js';
import { PasswordLinks } from './people/password-links.js';
import { PeopleController } from './people/people.controller.js';
import { Sessions } from './people/sessions.js';
import { InstallationKeys } from './secrets/installation-keys.js';
import { Mint } from './secrets/mint.js';
import { SecretsController } from './secrets/secrets.controller.js';
import type { AuthSettings } from './settings.js';
import { Changes } from './storage/changes.js';
import { Prisma } from './storage/prisma.js';
import { Sweeper } from './storage/sweeper.js';

const secrets: Provider[] = [
  { provide: Sealer, inject: [SETTINGS], useFactory: (settings: AuthSettings) => new Sealer(settings) },
  {
    provide: InstallationKeys,
    inject: [Prisma, Sealer],
    useFactory: (prisma: Prisma, sealer: Sealer) => InstallationKeys.load(prisma, sealer),
  },
  { provide: Mint, inject: [InstallationKeys], useFactory: (keys: InstallationKeys) => new Mint(keys.stamp) },
];

@Module({
  imports: [
    DatabaseModule.owning({
      schema: 'auth',
      migrations: new URL('../prisma/migrations/', import.meta.url),
      prisma: Prisma,
    }),
  ],
  controllers: [
    AppsController,
    AuditController,
    CallersController,
    FirstPeopleController,
    InvitationsController,
    KeysController,
    MembersController,
    OrganizationsController,
    PeopleController,
    ProjectsController,
    SecretsController,
  ],
  providers: [
    ...secrets,
    Callers,
    Changes,
    Invitations,
    Mailer,
    Organizations,
    PasswordLinks,
    Sessions,
    Sweeper,
  ],
})
export class AuthModule {}
