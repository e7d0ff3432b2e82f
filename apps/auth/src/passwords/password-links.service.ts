import { Inject, Injectable } from '@nestjs/common';
import { HOUR_MS, ToolboothError } from '@toolbooth/contracts';
import { LOG, type Logger, SETTINGS } from '@toolbooth/service';
import { auditOwnAction } from '../audit/audit-log.js';
import { type MailOutcome, MailService } from '../common/mail.service.js';
import { networkOf, ThrottlesService } from '../common/throttles.service.js';
import type { User } from '../generated/client.js';
import { returningTo } from '../pages/controls.js';
import { claimAccount, requireEnabled } from '../people/accounts.js';
import { hashOf, SecretsService } from '../secrets/secrets.service.js';
import type { AuthSettings } from '../settings.js';
import { Prisma, type Transaction } from '../storage/prisma.js';
import { fromNow, unexpired } from '../time.js';
import { hashPassword } from './password-hash.js';
import { requirePasswords } from './passwords-enabled.guard.js';

const TTL_HOURS = 24;

/** One-time links that set a password. Only the operator and the person's own mailbox ever see one. */
@Injectable()
export class PasswordLinksService {
  constructor(
    private readonly prisma: Prisma,
    private readonly secrets: SecretsService,
    private readonly mail: MailService,
    private readonly throttles: ThrottlesService,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
    @Inject(LOG) private readonly log: Logger,
  ) {}

  /** Replaces the person's earlier link. */
  async create({ passwordLink }: Transaction, user: User): Promise<{ url: string; expiresAt: Date }> {
    requirePasswords(this.settings);
    requireEnabled(user);
    const secret = this.secrets.generate('link');
    const link = { userId: user.id, secretHash: hashOf(secret), expiresAt: fromNow(TTL_HOURS * HOUR_MS) };
    await passwordLink.upsert({ where: { userId: user.id }, create: link, update: link });
    return { url: `${this.settings.TOOLBOOTH_PUBLIC_URL}/auth/reset/${secret}`, expiresAt: link.expiresAt };
  }

  mailLink(user: User, url: string): Promise<MailOutcome> {
    return this.mail.send(user.email, 'Set your Toolbooth password', [
      'Open this link to set a new password for Toolbooth.',
      url,
      `It works once, for ${TTL_HOURS} hours. If you did not expect it, you can ignore it.`,
    ]);
  }

  async requestByMail(email: string, ip: string, returnTo: string): Promise<void> {
    await this.throttles.spend('resetRequestsFromNetwork', networkOf(ip));
    await this.throttles.spend('resetMailsToAccount', email);
    // Not awaited, so that the time taken does not tell who has an account.
    this.mailIfHasPassword(email, returnTo).catch((error: unknown) =>
      this.log.error({ err: error }, 'A password reset failed'),
    );
  }

  async userOf(secret: string): Promise<User> {
    const where = { secretHash: hashOf(secret), user: { disabled: false }, ...unexpired() };
    const link =
      this.secrets.hasValidSignature('link', secret) &&
      (await this.prisma.passwordLink.findFirst({ where, include: { user: true } }));
    if (!link) throw linkNotFound();
    return link.user;
  }

  async redeem(secret: string, password: string): Promise<User> {
    const user = await this.userOf(secret);
    const passwordHash = await hashPassword(password);
    return this.prisma.commitChange(user.id, async (transaction) => {
      const { count } = await transaction.passwordLink.deleteMany({ where: { secretHash: hashOf(secret) } });
      if (count === 0) throw linkNotFound();
      await auditOwnAction(transaction, user, 'auth.people.setPassword');
      return claimAccount(transaction, user.id, passwordHash);
    });
  }

  /** Someone who signs in only by SSO gets no link, or they could outlive their account at the provider. */
  private async mailIfHasPassword(email: string, returnTo: string): Promise<void> {
    const user = await this.prisma.user.findUnique({ where: { email, disabled: false } });
    if (!user?.passwordHash) return;
    const { url } = await this.create(this.prisma, user);
    await this.mailLink(user, returningTo(url, returnTo));
  }
}

function linkNotFound(): ToolboothError {
  return new ToolboothError('not_found', 'This link was used or has expired. Ask for a new one.');
}
