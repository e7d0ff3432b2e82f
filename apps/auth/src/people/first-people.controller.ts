import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  createSignInLink,
  emailAddress,
  type InputOf,
  type OutputOf,
  setUpOwner,
  ToolboothError,
} from '@toolbooth/contracts';
import type { User } from '../generated/client.js';
import { setRole } from '../members/memberships.js';
import { Organizations } from '../organizations/organizations.js';
import { Changes } from '../storage/changes.js';
import { Prisma } from '../storage/prisma.js';
import { claimAccount, findOrAddUser } from './accounts.js';
import { PasswordLinks } from './password-links.js';
import { hashPassword, isRightPassword } from './passwords.js';

/** How the `toolbooth` command lets the first people in. These have no route: they need the bus itself. */
@Controller()
export class FirstPeopleController {
  constructor(
    private readonly prisma: Prisma,
    private readonly changes: Changes,
    private readonly organizations: Organizations,
    private readonly passwordLinks: PasswordLinks,
  ) {}

  @Handles(setUpOwner)
  async setUpOwner({
    email,
    password,
    organizationId,
  }: InputOf<typeof setUpOwner>): Promise<OutputOf<typeof setUpOwner>> {
    await this.organizations.get(organizationId);
    const { id: userId, emailVerified, passwordHash } = await this.userAt(email);
    const isSetUp = emailVerified && (await isRightPassword(password, passwordHash));
    const newHash = isSetUp ? undefined : await hashPassword(password);
    await this.changes.commit(userId, async (transaction) => {
      if (newHash) await claimAccount(transaction, userId, newHash);
      await setRole(transaction, { organizationId, userId }, { role: 'owner', fromSso: false });
    });
    return { userId };
  }

  @Handles(createSignInLink)
  async createSignInLink({
    email,
  }: InputOf<typeof createSignInLink>): Promise<OutputOf<typeof createSignInLink>> {
    const { url, expiresAt } = await this.passwordLinks.create(await this.userAt(email));
    return { url, expiresAt: expiresAt.getTime() };
  }

  private userAt(written: string): Promise<User> {
    const { data: email } = emailAddress.safeParse(written);
    if (!email)
      throw new ToolboothError('invalid_request', 'Give an email address, such as operator@example.com.', {
        param: 'email',
      });
    return findOrAddUser(this.prisma, email);
  }
}
