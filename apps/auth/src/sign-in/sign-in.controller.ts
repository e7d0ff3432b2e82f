import { Controller, Get, Inject, Post, UseGuards } from '@nestjs/common';
import { SETTINGS } from '@toolbooth/service';
import { returningTo } from '../pages/controls.js';
import { signInForm } from '../pages/forms.js';
import { Context, type PageContext } from '../pages/page-context.js';
import { PasswordsEnabledGuard } from '../passwords/passwords-enabled.guard.js';
import { PasswordsService } from '../passwords/passwords.service.js';
import { SessionsService } from '../sessions/sessions.service.js';
import type { AuthSettings } from '../settings.js';
import { signInPage } from './sign-in.page.js';

@Controller('auth')
export class SignInController {
  constructor(
    private readonly sessions: SessionsService,
    private readonly passwords: PasswordsService,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  @Get('sign-in')
  async show(@Context() context: PageContext): Promise<string> {
    return (await this.sessions.userOf(context))
      ? context.redirect(context.returnTo)
      : context.render(signInPage(context, this.settings));
  }

  @Post('sign-in')
  @UseGuards(PasswordsEnabledGuard)
  async signIn(@Context() context: PageContext): Promise<string> {
    context.onRefusal(() => signInPage(context, this.settings));
    const { email, password } = context.readForm(signInForm);
    const user = await this.passwords.authenticate(email, password, context.request.ip);
    await this.sessions.signIn(context, user, 'password');
    return context.redirect(context.returnTo);
  }

  /** The console posts here too, and it has no form token. */
  @Post('sign-out')
  async signOut(@Context() context: PageContext): Promise<string> {
    context.requireSameSite();
    await this.sessions.signOut(context);
    return context.redirect(returningTo('/auth/sign-in', context.returnTo));
  }
}
