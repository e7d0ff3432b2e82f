import { Inject, Injectable } from '@nestjs/common';
import { ToolboothError } from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { recordOwnAction } from '../audit/audit-log.js';
import type { Session, User } from '../generated/client.js';
import { hashOf, Mint } from '../secrets/mint.js';
import type { AuthSettings } from '../settings.js';
import { Changes } from '../storage/changes.js';
import { Prisma } from '../storage/prisma.js';
import { fromNow, HOUR_MS, unexpired } from '../time.js';

export type SignInMethod = 'password' | 'sso' | 'link';

export function requireEnabled(user: User): void {
  if (user.disabled)
    throw new ToolboothError('forbidden', 'This account is disabled. Ask the operator to enable it.');
}

@Injectable()
export class Sessions {
  constructor(
    private readonly prisma: Prisma,
    private readonly changes: Changes,
    private readonly mint: Mint,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  async start(user: User, method: SignInMethod): Promise<{ secret: string; expiresAt: Date }> {
    requireEnabled(user);
    const secret = this.mint.issue('session');
    // An app that must sign in again should not get through on an older sign-in of the browser.
    const { TOOLBOOTH_SESSION_HOURS: hours, TOOLBOOTH_APP_SIGN_IN_HOURS: appHours = Infinity } =
      this.settings;
    const expiresAt = fromNow(Math.min(hours, appHours) * HOUR_MS);
    await this.prisma.$transaction(async (transaction) => {
      await transaction.user.update({
        where: { id: user.id },
        data: { signedInAt: new Date(), sessions: { create: { secretHash: hashOf(secret), expiresAt } } },
      });
      await recordOwnAction(transaction, user, 'auth.people.signIn', { details: { method } });
    });
    return { secret, expiresAt };
  }

  async find(secret: string): Promise<(Session & { user: User }) | null> {
    if (!this.mint.isGenuine('session', secret)) return null;
    const where = { secretHash: hashOf(secret), user: { disabled: false }, ...unexpired() };
    return this.prisma.session.findFirst({ where, include: { user: true } });
  }

  async end(secret: string): Promise<void> {
    const current = await this.find(secret);
    if (!current) return;
    const { userId, secretHash } = current;
    await this.changes.commit(userId, ({ session }) => session.deleteMany({ where: { secretHash } }));
  }
}
