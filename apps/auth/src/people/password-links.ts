import { Inject, Injectable } from '@nestjs/common';
import { ToolboothError } from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { recordOwnAction } from '../audit/audit-log.js';
import type { User } from '../generated/client.js';
import { Mailer } from '../mail/mailer.js';
import { hashOf, Mint } from '../secrets/mint.js';
import type { AuthSettings } from '../settings.js';
import { Changes } from '../storage/changes.js';
import { Prisma } from '../storage/prisma.js';
import { fromNow, HOUR_MS, unexpired } from '../time.js';
import { claimAccount } from './accounts.js';
import { hashPassword } from './passwords.js';
import { requireEnabled } from './sessions.js';

const LIFE_HOURS = 24;

export function requirePasswords(settings: AuthSettings): void {
  if (!settings.TOOLBOOTH_PASSWORDS)
    throw new ToolboothError('forbidden', 'Passwords are turned off here. Sign in with single sign-on.');
}

/** One-time links that set a password. Only the operator and the person's own mailbox ever see one. */
@Injectable()
export class PasswordLinks {
  constructor(
    private readonly prisma: Prisma,
    private readonly changes: Changes,
    private readonly mint: Mint,
    private readonly mailer: Mailer,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  /** Replaces the person's earlier link. */
  async create(user: User): Promise<{ url: string; expiresAt: Date }> {
    requirePasswords(this.settings);
    requireEnabled(user);
    const secret = this.mint.issue('link');
    const link = { userId: user.id, secretHash: hashOf(secret), expiresAt: fromNow(LIFE_HOURS * HOUR_MS) };
    await this.prisma.passwordLink.upsert({ where: { userId: user.id }, create: link, update: link });
    return { url: `${this.settings.TOOLBOOTH_PUBLIC_URL}/auth/reset/${secret}`, expiresAt: link.expiresAt };
  }

  async send(user: User): Promise<{ url: string; expiresAt: Date; mailed: boolean }> {
    const link = await this.create(user);
    const mailed = await this.mailer.send(user.email, 'Set your Toolbooth password', [
      'Open this link to set a new password for Toolbooth.',
      link.url,
      `It works once, for ${LIFE_HOURS} hours. If you did not expect it, you can ignore it.`,
    ]);
    return { ...link, mailed };
  }

  async holderOf(secret: string): Promise<User> {
    requirePasswords(this.settings);
    const where = { secretHash: hashOf(secret), user: { disabled: false }, ...unexpired() };
    const link =
      this.mint.isGenuine('link', secret) &&
      (await this.prisma.passwordLink.findFirst({ where, include: { user: true } }));
    if (!link) throw spent();
    return link.user;
  }

  async redeem(secret: string, password: string): Promise<User> {
    const user = await this.holderOf(secret);
    const passwordHash = await hashPassword(password);
    return this.changes.commit(user.id, async (transaction) => {
      const { count } = await transaction.passwordLink.deleteMany({ where: { secretHash: hashOf(secret) } });
      if (count === 0) throw spent();
      await recordOwnAction(transaction, user, 'auth.people.setPassword');
      return claimAccount(transaction, user.id, passwordHash);
    });
  }
}

function spent(): ToolboothError {
  return new ToolboothError('not_found', 'This link was used or has expired. Ask for a new one.');
}
