import { Controller, Get, Inject, Post } from '@nestjs/common';
import { ToolboothError } from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { html } from 'hono/html';
import { recordOwnAction } from '../audit/audit-log.js';
import { addOrganization } from '../organizations/organizations.js';
import { emailField, field, form, newPasswordField, returningTo, submit } from '../pages/controls.js';
import type { Page } from '../pages/layout.js';
import { networkOf, Throttles } from '../pages/throttles.js';
import { CurrentVisit, type Visit } from '../pages/visit.js';
import { addUser } from '../people/accounts.js';
import { requirePasswords } from '../people/password-links.js';
import { hashPassword } from '../people/passwords.js';
import type { AuthSettings } from '../settings.js';
import { Prisma } from '../storage/prisma.js';
import { BrowserSessions } from './browser-sessions.js';
import { signUpForm } from './forms.js';

@Controller('auth/sign-up')
export class SignUpController {
  constructor(
    private readonly prisma: Prisma,
    private readonly browsers: BrowserSessions,
    private readonly throttles: Throttles,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  @Get()
  show(@CurrentVisit() visit: Visit): Promise<string> {
    this.requireOpen();
    return visit.show(signUpPage(visit));
  }

  @Post()
  signUp(@CurrentVisit() visit: Visit): Promise<string> {
    this.requireOpen();
    return visit.attempt(
      () => signUpPage(visit),
      async () => {
        const { email, password, organization: name } = visit.read(signUpForm);
        await this.throttles.spend('signUpsFromNetwork', networkOf(visit.request.ip));
        const passwordHash = await hashPassword(password);
        const user = await this.prisma.$transaction(async (transaction) => {
          const added = await addUser(transaction, { email, passwordHash, emailVerified: false });
          const { id: organizationId } = await addOrganization(transaction, { name, ownerId: added.id });
          await recordOwnAction(transaction, added, 'auth.people.signUp', { organizationId });
          return added;
        });
        await this.browsers.signIn(visit, user, 'password');
        return visit.goTo(visit.returnTo);
      },
    );
  }

  private requireOpen(): void {
    requirePasswords(this.settings);
    if (this.settings.TOOLBOOTH_SIGN_UP !== 'open')
      throw new ToolboothError('forbidden', 'Accounts here are by invitation. Ask your team for one.');
  }
}

function signUpPage(visit: Visit): Page {
  const organization = field(
    'organization',
    'Organization',
    html`autocomplete="organization" required maxlength="100" value="${visit.typed('organization')}"`,
  );
  return {
    title: 'Create your account',
    body: form(
      visit,
      html`${emailField(visit.typed('email'))} ${organization} ${newPasswordField()}
      ${submit('Create account')}`,
    ),
    footer: html`Have an account? <a href="${returningTo('/auth/sign-in', visit.returnTo)}">Sign in</a>`,
  };
}
