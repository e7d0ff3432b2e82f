import { Controller, Get, Inject, Param, Post } from '@nestjs/common';
import { ToolboothError } from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { html } from 'hono/html';
import type { User } from '../generated/client.js';
import { acceptInvitation, Invitations, type OpenInvitation } from '../members/invitations.js';
import {
  emailField,
  form,
  linkButton,
  newPasswordField,
  returningTo,
  signedInAs,
  submit,
} from '../pages/controls.js';
import type { Html, Page } from '../pages/layout.js';
import { CurrentVisit, type Visit } from '../pages/visit.js';
import { addUser } from '../people/accounts.js';
import { requirePasswords } from '../people/password-links.js';
import { hashPassword } from '../people/passwords.js';
import type { AuthSettings } from '../settings.js';
import { ssoButton } from '../sso/sso-button.js';
import { Changes } from '../storage/changes.js';
import { Prisma } from '../storage/prisma.js';
import { BrowserSessions } from './browser-sessions.js';
import { emptyForm, newPasswordForm } from './forms.js';

interface Arrival {
  invitation: OpenInvitation;
  signedIn: User | undefined;
  hasAccount: boolean;
}

/** The inviter sees the link too, so it can make a new account but never signs in to an old one. */
@Controller('auth/invitation/:secret')
export class InvitationPageController {
  constructor(
    private readonly prisma: Prisma,
    private readonly changes: Changes,
    private readonly invitations: Invitations,
    private readonly browsers: BrowserSessions,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  @Get()
  async show(@CurrentVisit() visit: Visit, @Param('secret') secret: string): Promise<string> {
    return visit.show(this.page(visit, await this.arrive(visit, secret)));
  }

  @Post()
  async accept(@CurrentVisit() visit: Visit, @Param('secret') secret: string): Promise<string> {
    const arrival = await this.arrive(visit, secret);
    const { invitation, signedIn, hasAccount } = arrival;
    return visit.attempt(
      () => this.page(visit, arrival),
      async () => {
        visit.read(emptyForm);
        if (signedIn?.email === invitation.email)
          await this.changes.commit(signedIn.id, (transaction) =>
            acceptInvitation(transaction, invitation, signedIn),
          );
        else if (hasAccount)
          throw new ToolboothError('forbidden', `Sign in as ${invitation.email} to accept.`);
        else await this.joinWithNewAccount(visit, invitation);
        return visit.goTo('/');
      },
    );
  }

  private async arrive(visit: Visit, secret: string): Promise<Arrival> {
    const invitation = await this.invitations.open(secret);
    const hasAccount = (await this.prisma.user.count({ where: { email: invitation.email } })) > 0;
    return { invitation, hasAccount, signedIn: await this.browsers.userOf(visit) };
  }

  private async joinWithNewAccount(visit: Visit, invitation: OpenInvitation): Promise<void> {
    requirePasswords(this.settings);
    const passwordHash = await hashPassword(visit.read(newPasswordForm).password);
    const user = await this.prisma.$transaction(async (transaction) => {
      const added = await addUser(transaction, {
        email: invitation.email,
        emailVerified: invitation.fromOperator,
        passwordHash,
      });
      await acceptInvitation(transaction, invitation, added);
      return added;
    });
    await this.browsers.signIn(visit, user, 'link');
  }

  private page(visit: Visit, arrival: Arrival): Page {
    const {
      invitation: { organization, email, role },
      signedIn,
    } = arrival;
    return {
      title: `Join ${organization.name}`,
      lead: html`<strong>${email}</strong> is invited as ${role === 'member' ? 'a' : 'an'} ${role}.`,
      body: this.nextStep(visit, arrival),
      footer: signedIn && signedInAs(signedIn.email, visit.request.url),
    };
  }

  private nextStep(visit: Visit, { invitation: { email }, signedIn, hasAccount }: Arrival): Html {
    const here = visit.request.url;
    if (signedIn?.email === email) return form(visit, submit('Accept invitation'));
    if (hasAccount)
      return signedIn
        ? html`<p class="caution">Switch to that account to accept.</p>`
        : linkButton(returningTo('/auth/sign-in', here), 'Sign in to accept');
    const newAccount = html`${emailField(email, 'readonly')} ${newPasswordField()}
    ${submit('Create account and join')}`;
    return html`${ssoButton(this.settings, here)}
    ${this.settings.TOOLBOOTH_PASSWORDS && form(visit, newAccount)}`;
  }
}
