import type { User } from '../generated/client.js';
import {
  emailField,
  field,
  form,
  linkButton,
  newPasswordField,
  returningTo,
  submit,
} from '../pages/controls.js';
import { type Html, html } from '../pages/html.js';
import type { Page } from '../pages/layout.js';
import type { PageContext } from '../pages/page-context.js';

function backToSignIn({ returnTo }: PageContext): Html {
  return html`<a href="${returningTo('/auth/sign-in', returnTo)}">Back to sign-in</a>`;
}

export function forgotPage(context: PageContext, canMail: boolean): Page {
  const page = { title: 'Reset your password', footer: backToSignIn(context) };
  if (!canMail) return { ...page, lead: 'Ask the people who run this Toolbooth for a reset link.' };
  const body = form(context, html`${emailField(context.field('email'))} ${submit('Send link')}`);
  return { ...page, lead: 'We will mail you a link to set a new one.', body };
}

export function resetPage(context: PageContext, user: User): Page {
  return {
    title: 'Set your password',
    lead: user.passwordHash ? 'This signs you out everywhere and disconnects your apps.' : undefined,
    body: form(
      context,
      html`${emailField(user.email, 'readonly')} ${newPasswordField('New password')}
      ${submit('Save and sign in')}`,
    ),
  };
}

export function changePage(context: PageContext, user: User): Page {
  const current = field(
    'current_password',
    'Current password',
    html`type="password" autocomplete="current-password" required autofocus`,
  );
  return {
    title: 'Change your password',
    body: form(
      context,
      html`${emailField(user.email, 'readonly')} ${current} ${newPasswordField('New password')}
      ${submit('Change password')}`,
    ),
    footer: html`<a href="${context.returnTo}">Cancel</a>`,
  };
}

export function linkSentPage(context: PageContext, email: string): Page {
  const lead = html`If <strong>${email}</strong> has a password here, a link to reset it is on its way.`;
  return { title: 'Check your mail', outcome: 'done', lead, footer: backToSignIn(context) };
}

export function changedPage(returnTo: string): Page {
  return {
    title: 'Password changed',
    outcome: 'done',
    lead: 'Your other browsers are signed out.',
    body: linkButton(returnTo, 'Continue'),
  };
}
