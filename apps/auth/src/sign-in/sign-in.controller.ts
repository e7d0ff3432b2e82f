import { Controller, Get, Inject, Post } from '@nestjs/common';
import { SETTINGS } from '@toolbooth/service';
import { html } from 'hono/html';
import { emailField, field, form, returningTo, submit } from '../pages/controls.js';
import type { Html, Page } from '../pages/layout.js';
import { CurrentVisit, type Visit } from '../pages/visit.js';
import { requirePasswords } from '../people/password-links.js';
import type { AuthSettings } from '../settings.js';
import { ssoButton } from '../sso/sso-button.js';
import { BrowserSessions } from './browser-sessions.js';
import { signInForm } from './forms.js';

@Controller('auth')
export class SignInController {
  constructor(
    private readonly browsers: BrowserSessions,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  @Get('sign-in')
  async show(@CurrentVisit() visit: Visit): Promise<string> {
    return (await this.browsers.userOf(visit))
      ? visit.goTo(visit.returnTo)
      : visit.show(signInPage(visit, this.settings));
  }

  @Post('sign-in')
  signIn(@CurrentVisit() visit: Visit): Promise<string> {
    return visit.attempt(
      () => signInPage(visit, this.settings),
      async () => {
        requirePasswords(this.settings);
        const { email, password } = visit.read(signInForm);
        await this.browsers.signIn(
          visit,
          await this.browsers.checkPassword(visit, email, password),
          'password',
        );
        return visit.goTo(visit.returnTo);
      },
    );
  }

  /** The console posts here too, and it has no form token. */
  @Post('sign-out')
  async signOut(@CurrentVisit() visit: Visit): Promise<string> {
    visit.requireSameSite();
    await this.browsers.signOut(visit);
    return visit.goTo(returningTo('/auth/sign-in', visit.returnTo));
  }
}

function signInPage(visit: Visit, settings: AuthSettings): Page {
  const { returnTo } = visit;
  const offersSignUp = settings.TOOLBOOTH_SIGN_UP === 'open' && settings.TOOLBOOTH_PASSWORDS;
  return {
    title: 'Sign in',
    lead: returnTo.startsWith('/auth/consent/') ? 'Sign in to connect your app to Toolbooth.' : undefined,
    body: html`${ssoButton(settings, returnTo)} ${settings.TOOLBOOTH_PASSWORDS && passwordForm(visit)}`,
    footer: offersSignUp
      ? html`New here? <a href="${returningTo('/auth/sign-up', returnTo)}">Create an account</a>`
      : html`New here? Ask your team for an invitation.`,
  };
}

function passwordForm(visit: Visit): Html {
  const email = visit.typed('email');
  const password = field(
    'password',
    'Password',
    html`type="password" autocomplete="current-password" required ${email && 'autofocus'}`,
    html`<a href="/auth/forgot">Forgot it?</a>`,
  );
  return form(visit, html`${emailField(email, email ? '' : 'autofocus')} ${password} ${submit('Sign in')}`);
}
