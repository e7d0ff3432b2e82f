import { Inject, Injectable } from '@nestjs/common';
import { HOUR_MS, SESSION_COOKIE } from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { auditOwnAction } from '../audit/audit-log.js';
import type { Session, User } from '../generated/client.js';
import type { PageContext } from '../pages/page-context.js';
import { requireEnabled } from '../people/accounts.js';
import { retained } from '../quotas.js';
import { hashOf, SecretsService } from '../secrets/secrets.service.js';
import type { AuthSettings } from '../settings.js';
import { Prisma } from '../storage/prisma.js';
import { fromNow, unexpired } from '../time.js';

@Injectable()
export class SessionsService {
  constructor(
    private readonly prisma: Prisma,
    private readonly secrets: SecretsService,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  async find(secret: string): Promise<(Session & { user: User }) | null> {
    if (!this.secrets.hasValidSignature('session', secret)) return null;
    const where = { secretHash: hashOf(secret), user: { disabled: false }, ...unexpired() };
    return this.prisma.session.findFirst({ where, include: { user: true } });
  }

  async userOf(context: PageContext): Promise<User | undefined> {
    return (await this.find(context.sessionSecret))?.user;
  }

  /** Starts a session in this browser, in place of any that it had. */
  async signIn(context: PageContext, user: User, method: 'password' | 'sso' | 'link'): Promise<void> {
    requireEnabled(user);
    const secret = this.secrets.generate('session');
    // An app that must sign in again should not get through on an older sign-in of the browser.
    const { TOOLBOOTH_SESSION_HOURS: hours, TOOLBOOTH_APP_SIGN_IN_HOURS: appHours = Infinity } =
      this.settings;
    const expiresAt = fromNow(Math.min(hours, appHours) * HOUR_MS);
    await this.prisma.$transaction(async (transaction) => {
      await transaction.user.update({
        where: { id: user.id },
        data: { signedInAt: new Date(), sessions: { create: { secretHash: hashOf(secret), expiresAt } } },
      });
      // A sign-in opens each of the person's organizations, so it is in each one's log.
      const memberships = await transaction.membership.findMany({ where: { userId: user.id } });
      for (const { organizationId } of memberships.length > 0 ? memberships : [{ organizationId: null }])
        await auditOwnAction(transaction, user, 'auth.people.signIn', {
          organizationId,
          details: { method },
        });
    });
    await this.end(await this.find(context.sessionSecret));
    const oldest = await this.prisma.session.findMany({
      where: { userId: user.id, secretHash: { not: hashOf(secret) } },
      orderBy: { expiresAt: 'desc' },
      skip: retained.sessionsPerPerson - 1,
    });
    for (const session of oldest) await this.end(session);
    context.setCookie(SESSION_COOKIE, secret, expiresAt);
  }

  async signOut(context: PageContext): Promise<void> {
    await this.end(await this.find(context.sessionSecret));
    context.clearCookie(SESSION_COOKIE);
  }

  private async end(session: Session | null): Promise<void> {
    if (!session) return;
    const where = { secretHash: session.secretHash };
    await this.prisma.commitChange(session.userId, (transaction) =>
      transaction.session.deleteMany({ where }),
    );
  }
}
