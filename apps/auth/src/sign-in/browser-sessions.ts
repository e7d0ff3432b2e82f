import { Injectable } from '@nestjs/common';
import { SESSION_COOKIE, ToolboothError } from '@toolbooth/contracts';
import type { User } from '../generated/client.js';
import { returningTo } from '../pages/controls.js';
import { type Allowance, networkOf, Throttles } from '../pages/throttles.js';
import type { Visit } from '../pages/visit.js';
import { isRightPassword } from '../people/passwords.js';
import { Sessions, type SignInMethod } from '../people/sessions.js';
import { Prisma } from '../storage/prisma.js';

/** Who is behind a browser. */
@Injectable()
export class BrowserSessions {
  constructor(
    private readonly prisma: Prisma,
    private readonly sessions: Sessions,
    private readonly throttles: Throttles,
  ) {}

  async userOf(visit: Visit): Promise<User | undefined> {
    return (await this.sessions.find(visit.sessionSecret))?.user;
  }

  /** Answers for the signed-in person, or sends the browser to sign in and come back. */
  async asUser(visit: Visit, answer: (user: User) => Promise<string>): Promise<string> {
    const user = await this.userOf(visit);
    return user ? answer(user) : visit.goTo(returningTo('/auth/sign-in', visit.request.url));
  }

  async signIn(visit: Visit, user: User, method: SignInMethod): Promise<void> {
    const { secret, expiresAt } = await this.sessions.start(user, method);
    await this.sessions.end(visit.sessionSecret);
    visit.setCookie(SESSION_COOKIE, secret, expiresAt);
  }

  async signOut(visit: Visit): Promise<void> {
    await this.sessions.end(visit.sessionSecret);
    visit.clearCookie(SESSION_COOKIE);
  }

  /**
   * A guess is counted before it is checked, so parallel ones cannot outrun the limit. One network runs out of
   * guesses long before the account does, so it cannot lock the owner out.
   */
  async checkPassword(visit: Visit, email: string, password: string): Promise<User> {
    const network = networkOf(visit.request.ip);
    const counters: [Allowance, string][] = [
      ['guessesFromNetwork', network],
      ['guessesAtAccountFromNetwork', `${email} ${network}`],
      ['guessesAtAccount', email],
    ];
    for (const counter of counters) await this.throttles.spend(...counter);

    const user = await this.prisma.user.findUnique({ where: { email } });
    if (!(await isRightPassword(password, user?.passwordHash)) || !user)
      throw new ToolboothError(
        'invalid_token',
        'That email and password do not match. Check both and try again.',
      );
    await Promise.all(counters.map((counter) => this.throttles.refund(...counter)));
    return user;
  }
}
