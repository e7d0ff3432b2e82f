import { Inject, Injectable } from '@nestjs/common';
import { type Role, ToolboothError } from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { recordOwnAction } from '../audit/audit-log.js';
import type { User } from '../generated/client.js';
import { endMembership, setRole } from '../members/memberships.js';
import { addOrganization } from '../organizations/organizations.js';
import { claimAccount, findOrAddUser } from '../people/accounts.js';
import { requireEnabled } from '../people/sessions.js';
import type { AuthSettings } from '../settings.js';
import { Changes } from '../storage/changes.js';
import { Prisma, type Transaction } from '../storage/prisma.js';
import { unexpired } from '../time.js';
import { membershipChanges, rolesOfGroups } from './group-roles.js';
import type { Identity } from './identity-provider.js';

/** Keeps accounts and roles in step with what the provider says at each sign-in. */
@Injectable()
export class SsoAccounts {
  constructor(
    private readonly prisma: Prisma,
    private readonly changes: Changes,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  async admit({ issuer, subject, email, name, groups }: Identity): Promise<User> {
    const ssoIdentity = `${issuer} ${subject}`;
    const wanted = await this.rolesIn(groups);
    const known = await this.prisma.user.findMany({ where: { OR: [{ ssoIdentity }, { email }] } });
    const user = known[0] ?? (await this.addNewcomer(email, wanted.size > 0));
    requireEnabled(user);
    // Providers hand addresses on to new people, so an address alone never moves an account that has a subject.
    const isSomeoneElse = user.ssoIdentity !== ssoIdentity && user.ssoIdentity?.startsWith(`${issuer} `);
    if (known.length > 1 || isSomeoneElse)
      throw new ToolboothError(
        'conflict',
        `${email} belongs to another account here. Ask the operator for help.`,
      );

    return this.changes.commit(user.id, async (transaction) => {
      if (!user.emailVerified) await claimAccount(transaction, user.id, null);
      const updated = await transaction.user.update({
        where: { id: user.id },
        data: { ssoIdentity, email, name },
      });
      await followGroups(transaction, updated, wanted);
      return updated;
    });
  }

  /** A rule for an organization that does not exist gives nothing. */
  private async rolesIn(groups: string[]): Promise<Map<string, Role>> {
    const rules = this.settings.TOOLBOOTH_SSO_GROUPS;
    const existing = await this.prisma.organization.findMany({
      where: { id: { in: rules.map((rule) => rule.organizationId) } },
    });
    return rolesOfGroups(
      groups,
      rules.filter((rule) => existing.some(({ id }) => id === rule.organizationId)),
    );
  }

  private async addNewcomer(email: string, hasGroup: boolean): Promise<User> {
    const isExpected =
      hasGroup ||
      this.settings.TOOLBOOTH_OPERATORS.includes(email) ||
      (await this.prisma.invitation.count({ where: { email, ...unexpired() } })) > 0;
    if (!isExpected && this.settings.TOOLBOOTH_SIGN_UP !== 'open')
      throw new ToolboothError(
        'forbidden',
        `${email} has no access here yet. Ask your team for an invitation.`,
      );
    return this.prisma.$transaction(async (transaction) => {
      const user = await findOrAddUser(transaction, email);
      if (!isExpected) await addOrganization(transaction, { name: email.slice(0, 100), ownerId: user.id });
      return user;
    });
  }
}

async function followGroups(transaction: Transaction, user: User, wanted: Map<string, Role>): Promise<void> {
  const present = await transaction.membership.findMany({ where: { userId: user.id } });
  for (const { organizationId, role } of membershipChanges(present, wanted)) {
    const member = { organizationId, userId: user.id };
    await (role ? setRole(transaction, member, { role, fromSso: true }) : endMembership(transaction, member));
    await recordOwnAction(transaction, user, 'auth.members.followGroups', {
      organizationId,
      details: { role },
    });
  }
}
