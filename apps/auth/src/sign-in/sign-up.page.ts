import { emailField, field, form, newPasswordField, returningTo, submit } from '../pages/controls.js';
import { html } from '../pages/html.js';
import type { Page } from '../pages/layout.js';
import type { PageContext } from '../pages/page-context.js';

export function signUpPage(context: PageContext): Page {
  const organization = field(
    'organization',
    'Organization',
    html`autocomplete="organization" required maxlength="100" value="${context.field('organization')}"`,
  );
  return {
    title: 'Create your account',
    body: form(
      context,
      html`${emailField(context.field('email'))} ${organization} ${newPasswordField()}
      ${submit('Create account')}`,
    ),
    footer: html`Have an account? <a href="${returningTo('/auth/sign-in', context.returnTo)}">Sign in</a>`,
  };
}
