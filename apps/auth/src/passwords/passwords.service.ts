import { Injectable } from '@nestjs/common';
import { ToolboothError } from '@toolbooth/contracts';
import { auditOwnAction } from '../audit/audit-log.js';
import { networkOf, type Throttle, ThrottlesService } from '../common/throttles.service.js';
import type { User } from '../generated/client.js';
import { Prisma } from '../storage/prisma.js';
import { hashPassword, verifyPassword } from './password-hash.js';

@Injectable()
export class PasswordsService {
  constructor(
    private readonly prisma: Prisma,
    private readonly throttles: ThrottlesService,
  ) {}

  /**
   * A guess is counted before it is checked, so parallel ones cannot outrun the limit. One network runs out of
   * guesses long before the account does, so it cannot lock the owner out.
   */
  async authenticate(email: string, password: string, ip: string): Promise<User> {
    const user = await this.prisma.user.findUnique({ where: { email } });
    const network = networkOf(ip);
    // Guesses count against one password, so setting a new one ends a lock-out.
    const account = `${email} ${user?.passwordHash ?? ''}`;
    const counters: [Throttle, string][] = [
      ['guessesFromNetwork', network],
      ['guessesAtAccountFromNetwork', `${account} ${network}`],
      ['guessesAtAccount', account],
    ];
    for (const counter of counters) await this.throttles.spend(...counter);

    if (!(await verifyPassword(password, user?.passwordHash)) || !user)
      throw new ToolboothError(
        'invalid_token',
        'That email and password do not match. Check both and try again.',
      );
    await Promise.all(counters.map((counter) => this.throttles.refund(...counter)));
    return user;
  }

  /** Ends all the person's sessions. */
  async change(user: User, current: string, replacement: string, ip: string): Promise<void> {
    await this.authenticate(user.email, current, ip);
    const data = {
      passwordHash: await hashPassword(replacement),
      sessions: { deleteMany: {} },
      passwordLinks: { deleteMany: {} },
    };
    await this.prisma.commitChange(user.id, async (transaction) => {
      await transaction.user.update({ where: { id: user.id }, data });
      await auditOwnAction(transaction, user, 'auth.people.setPassword');
    });
  }
}
