import { html } from 'hono/html';
import { linkButton, returningTo } from '../pages/controls.js';
import type { Html } from '../pages/layout.js';
import type { AuthSettings } from '../settings.js';

/** Goes above a password form, or stands alone where passwords are off. */
export function ssoButton(settings: AuthSettings, returnTo: string): Html | undefined {
  if (!settings.TOOLBOOTH_SSO_ISSUER) return undefined;
  const [href, label] = [returningTo('/auth/sso', returnTo), `Continue with ${settings.TOOLBOOTH_SSO_NAME}`];
  return settings.TOOLBOOTH_PASSWORDS
    ? html`${linkButton(href, label, '')}
        <p class="or">or</p>`
    : linkButton(href, label);
}
