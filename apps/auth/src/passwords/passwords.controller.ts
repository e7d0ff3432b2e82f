import { Controller, Get, Param, Post, UseGuards } from '@nestjs/common';
import { MailService } from '../common/mail.service.js';
import type { User } from '../generated/client.js';
import { changePasswordForm, forgotForm, newPasswordForm } from '../pages/forms.js';
import { Context, type PageContext } from '../pages/page-context.js';
import { requireHasPassword } from '../people/accounts.js';
import { SessionsService } from '../sessions/sessions.service.js';
import { CurrentUser, SignedInGuard } from '../sessions/signed-in.guard.js';
import { PasswordLinksService } from './password-links.service.js';
import { PasswordsEnabledGuard } from './passwords-enabled.guard.js';
import { changedPage, changePage, forgotPage, linkSentPage, resetPage } from './passwords.pages.js';
import { PasswordsService } from './passwords.service.js';

@Controller('auth')
@UseGuards(PasswordsEnabledGuard)
export class PasswordsController {
  constructor(
    private readonly passwords: PasswordsService,
    private readonly links: PasswordLinksService,
    private readonly sessions: SessionsService,
    private readonly mail: MailService,
  ) {}

  @Get('forgot')
  showForgot(@Context() context: PageContext): string {
    return context.render(forgotPage(context, this.mail.isEnabled));
  }

  @Post('forgot')
  async forgot(@Context() context: PageContext): Promise<string> {
    if (!this.mail.isEnabled) return this.showForgot(context);
    context.onRefusal(() => forgotPage(context, true));
    const { email } = context.readForm(forgotForm);
    await this.links.requestByMail(email, context.request.ip, context.returnTo);
    return context.render(linkSentPage(context, email));
  }

  @Get('reset/:secret')
  async showReset(@Context() context: PageContext, @Param('secret') secret: string): Promise<string> {
    return context.render(resetPage(context, await this.links.userOf(secret)));
  }

  @Post('reset/:secret')
  async reset(@Context() context: PageContext, @Param('secret') secret: string): Promise<string> {
    const user = await this.links.userOf(secret);
    context.onRefusal(() => resetPage(context, user));
    const { password } = context.readForm(newPasswordForm);
    await this.sessions.signIn(context, await this.links.redeem(secret, password), 'link');
    return context.redirect(context.returnTo);
  }

  @Get('password')
  @UseGuards(SignedInGuard)
  showChange(@Context() context: PageContext, @CurrentUser() user: User): string {
    requireHasPassword(user);
    return context.render(changePage(context, user));
  }

  @Post('password')
  @UseGuards(SignedInGuard)
  async change(@Context() context: PageContext, @CurrentUser() user: User): Promise<string> {
    requireHasPassword(user);
    context.onRefusal(() => changePage(context, user));
    const { current_password: current, password } = context.readForm(changePasswordForm);
    await this.passwords.change(user, current, password, context.request.ip);
    await this.sessions.signIn(context, user, 'password');
    return context.render(changedPage(context.returnTo));
  }
}
