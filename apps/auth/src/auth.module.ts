import { Module, type Provider } from '@nestjs/common';
import { DatabaseModule } from '@toolbooth/database';
import { Egress } from '@toolbooth/egress';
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
import { AuthorizationServer } from './oauth/authorization-server.js';
import { ConsentController } from './oauth/consent.controller.js';
import { MetadataDocuments } from './oauth/metadata-documents.js';
import { OauthStore } from './oauth/oauth-store.js';
import { OrganizationsController } from './organizations/organizations.controller.js';
import { Organizations } from './organizations/organizations.js';
import { ProjectsController } from './organizations/projects.controller.js';
import { Throttles } from './pages/throttles.js';
import { FirstPeopleController } from './people/first-people.controller.js';
import { PasswordLinks } from './people/password-links.js';
import { PeopleController } from './people/people.controller.js';
import { Sessions } from './people/sessions.js';
import { InstallationKeys } from './secrets/installation-keys.js';
import { Mint } from './secrets/mint.js';
import { SecretsController } from './secrets/secrets.controller.js';
import type { AuthSettings } from './settings.js';
import { BrowserSessions } from './sign-in/browser-sessions.js';
import { InvitationPageController } from './sign-in/invitation-page.controller.js';
import { PasswordPagesController } from './sign-in/password-pages.controller.js';
import { SignInController } from './sign-in/sign-in.controller.js';
import { SignUpController } from './sign-in/sign-up.controller.js';
import { IdentityProvider } from './sso/identity-provider.js';
import { SsoAccounts } from './sso/sso-accounts.js';
import { SsoController } from './sso/sso.controller.js';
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
    ConsentController,
    InvitationPageController,
    PasswordPagesController,
    SignInController,
    SignUpController,
    SsoController,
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
    AuthorizationServer,
    BrowserSessions,
    IdentityProvider,
    MetadataDocuments,
    OauthStore,
    SsoAccounts,
    Throttles,
    { provide: Egress, inject: [SETTINGS], useFactory: (settings: AuthSettings) => new Egress(settings) },
  ],
})
export class AuthModule {
  constructor(private readonly egress: Egress) {}

  onApplicationShutdown(): Promise<void> {
    return this.egress.close();
  }
}
