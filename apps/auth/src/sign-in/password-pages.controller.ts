import { Controller, Get, Inject, Param, Post } from '@nestjs/common';
import { ToolboothError } from '@toolbooth/contracts';
import { LOG, type Logger, SETTINGS } from '@toolbooth/service';
import { html } from 'hono/html';
import { recordOwnAction } from '../audit/audit-log.js';
import type { User } from '../generated/client.js';
import { Mailer } from '../mail/mailer.js';
import { emailField, field, form, linkButton, newPasswordField, submit } from '../pages/controls.js';
import type { Page } from '../pages/layout.js';
import { networkOf, Throttles } from '../pages/throttles.js';
import { CurrentVisit, type Visit } from '../pages/visit.js';
import { PasswordLinks, requirePasswords } from '../people/password-links.js';
import { hashPassword } from '../people/passwords.js';
import type { AuthSettings } from '../settings.js';
import { Changes } from '../storage/changes.js';
import { Prisma } from '../storage/prisma.js';
import { BrowserSessions } from './browser-sessions.js';
import { changePasswordForm, forgotForm, newPasswordForm } from './forms.js';

const backToSignIn = html`<a href="/auth/sign-in">Back to sign-in</a>`;

@Controller('auth')
export class PasswordPagesController {
  constructor(
    private readonly prisma: Prisma,
    private readonly changes: Changes,
    private readonly links: PasswordLinks,
    private readonly browsers: BrowserSessions,
    private readonly throttles: Throttles,
    private readonly mailer: Mailer,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
    @Inject(LOG) private readonly log: Logger,
  ) {}

  @Get('forgot')
  showForgot(@CurrentVisit() visit: Visit): Promise<string> {
    requirePasswords(this.settings);
    return visit.show(forgotPage(visit, this.mailer.isOn));
  }

  @Post('forgot')
  forgot(@CurrentVisit() visit: Visit): Promise<string> {
    requirePasswords(this.settings);
    if (!this.mailer.isOn) return this.showForgot(visit);
    return visit.attempt(
      () => forgotPage(visit, true),
      async () => {
        const { email } = visit.read(forgotForm);
        await this.throttles.spend('resetRequestsFromNetwork', networkOf(visit.request.ip));
        await this.throttles.spend('resetMailsToAccount', email);
        // Not awaited, so that the time taken does not tell who has an account.
        this.mailLink(email).catch((error: unknown) =>
          this.log.error({ err: error }, 'A password reset failed'),
        );
        const lead = html`If <strong>${email}</strong> has a password here, a link to reset it is on its way.`;
        return visit.show({ title: 'Check your mail', outcome: 'done', lead, footer: backToSignIn });
      },
    );
  }

  @Get('reset/:secret')
  async showReset(@CurrentVisit() visit: Visit, @Param('secret') secret: string): Promise<string> {
    return visit.show(resetPage(visit, await this.links.holderOf(secret)));
  }

  @Post('reset/:secret')
  async reset(@CurrentVisit() visit: Visit, @Param('secret') secret: string): Promise<string> {
    const user = await this.links.holderOf(secret);
    return visit.attempt(
      () => resetPage(visit, user),
      async () => {
        await this.browsers.signIn(
          visit,
          await this.links.redeem(secret, visit.read(newPasswordForm).password),
          'link',
        );
        return visit.goTo('/');
      },
    );
  }

  @Get('password')
  showChange(@CurrentVisit() visit: Visit): Promise<string> {
    return this.browsers.asUser(visit, (user) => visit.show(changePage(visit, this.withPassword(user))));
  }

  @Post('password')
  change(@CurrentVisit() visit: Visit): Promise<string> {
    return this.browsers.asUser(visit, (user) =>
      visit.attempt(
        () => changePage(visit, user),
        () => this.replacePassword(visit, this.withPassword(user)),
      ),
    );
  }

  private async replacePassword(visit: Visit, user: User): Promise<string> {
    const { current_password: current, password } = visit.read(changePasswordForm);
    await this.browsers.checkPassword(visit, user.email, current);
    const data = {
      passwordHash: await hashPassword(password),
      sessions: { deleteMany: {} },
      passwordLinks: { deleteMany: {} },
    };
    await this.changes.commit(user.id, async (transaction) => {
      await transaction.user.update({ where: { id: user.id }, data });
      await recordOwnAction(transaction, user, 'auth.people.setPassword');
    });
    await this.browsers.signIn(visit, user, 'password');
    return visit.show({
      title: 'Password changed',
      outcome: 'done',
      lead: 'Your other browsers are signed out.',
      body: linkButton(visit.returnTo, 'Continue'),
    });
  }

  /** Someone who signs in only by SSO gets no link, or they could outlive their account at the provider. */
  private async mailLink(email: string): Promise<void> {
    const user = await this.prisma.user.findUnique({ where: { email, disabled: false } });
    if (user?.passwordHash) await this.links.send(user);
  }

  private withPassword(user: User): User {
    requirePasswords(this.settings);
    if (user.passwordHash) return user;
    throw new ToolboothError('forbidden', 'You use single sign-on, so change your password at its provider.');
  }
}

function forgotPage(visit: Visit, canMail: boolean): Page {
  const page = { title: 'Reset your password', footer: backToSignIn };
  if (!canMail) return { ...page, lead: 'Ask the people who run this Toolbooth for a reset link.' };
  const body = form(visit, html`${emailField(visit.typed('email'))} ${submit('Send link')}`);
  return { ...page, lead: 'We will mail you a link to set a new one.', body };
}

function resetPage(visit: Visit, user: User): Page {
  return {
    title: 'Set your password',
    lead: user.passwordHash ? 'This signs you out everywhere and disconnects your apps.' : undefined,
    body: form(
      visit,
      html`${emailField(user.email, 'readonly')} ${newPasswordField('New password')}
      ${submit('Save and sign in')}`,
    ),
  };
}

function changePage(visit: Visit, user: User): Page {
  const current = field(
    'current_password',
    'Current password',
    html`type="password" autocomplete="current-password" required autofocus`,
  );
  return {
    title: 'Change your password',
    body: form(
      visit,
      html`${emailField(user.email, 'readonly')} ${current} ${newPasswordField('New password')}
      ${submit('Change password')}`,
    ),
    footer: html`<a href="${visit.returnTo}">Cancel</a>`,
  };
}
