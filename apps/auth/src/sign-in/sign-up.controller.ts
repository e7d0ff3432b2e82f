import { Controller, Get, Post, UseGuards } from '@nestjs/common';
import { signUpForm } from '../pages/forms.js';
import { Context, type PageContext } from '../pages/page-context.js';
import { PasswordsEnabledGuard } from '../passwords/passwords-enabled.guard.js';
import { SessionsService } from '../sessions/sessions.service.js';
import { SignUpOpenGuard } from './sign-up-open.guard.js';
import { signUpPage } from './sign-up.page.js';
import { SignUpService } from './sign-up.service.js';

@Controller('auth/sign-up')
@UseGuards(PasswordsEnabledGuard, SignUpOpenGuard)
export class SignUpController {
  constructor(
    private readonly signUps: SignUpService,
    private readonly sessions: SessionsService,
  ) {}

  @Get()
  show(@Context() context: PageContext): string {
    return context.render(signUpPage(context));
  }

  @Post()
  async signUp(@Context() context: PageContext): Promise<string> {
    context.onRefusal(() => signUpPage(context));
    const user = await this.signUps.signUp(context.readForm(signUpForm), context.request.ip);
    await this.sessions.signIn(context, user, 'password');
    return context.redirect(context.returnTo);
  }
}
