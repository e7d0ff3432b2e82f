import { Inject, Injectable } from '@nestjs/common';
import { type Role, ToolboothError } from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { auditOwnAction } from '../audit/audit-log.js';
import { MailService } from '../common/mail.service.js';
import type { User } from '../generated/client.js';
import { endMembership, isLastOwner, setRole } from '../members/memberships.js';
import { addOrganization } from '../organizations/add-organization.js';
import { lockOrganization } from '../organizations/organizations.repository.js';
import { claimAccount, findOrAddUser, requireEnabled } from '../people/accounts.js';
import type { AuthSettings } from '../settings.js';
import { Prisma, type Transaction } from '../storage/prisma.js';
import { unexpired } from '../time.js';
import { findGroupRules, roleAfterSignIn, rolesOfGroups } from './group-rules.js';
import type { Identity } from './identity-provider.service.js';
import { claimNotice } from './sso.pages.js';

/** Keeps accounts and roles in step with what the provider says at each sign-in. */
@Injectable()
export class SsoService {
  constructor(
    private readonly prisma: Prisma,
    private readonly mail: MailService,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  /** `signedIn` is whoever this browser was already signed in as. */
  async admit(
    identity: Identity,
    signedIn: User | undefined,
  ): Promise<{ user: User; lostPassword: boolean }> {
    const { issuer, subject, email, name, groups } = identity;
    const ssoIdentity = `${issuer} ${subject}`;
    const rules = await findGroupRules(this.prisma, this.settings.TOOLBOOTH_SSO_GROUPS);
    const groupRoles = rolesOfGroups(groups ?? [], rules);
    const known = await this.prisma.user.findMany({ where: { OR: [{ ssoIdentity }, { email }] } });
    const account = known[0] ?? (await this.addNewcomer(identity, groupRoles.size > 0));
    requireEnabled(account);
    // Providers reassign addresses, so an address alone never moves an account that has a subject.
    const isSomeoneElse =
      account.ssoIdentity !== ssoIdentity && account.ssoIdentity?.startsWith(`${issuer} `);
    if (known.length > 1 || isSomeoneElse)
      throw new ToolboothError(
        'conflict',
        `${email} belongs to another account here. Ask the operator for help.`,
      );

    // Anyone could have set the password of an unverified account, unless this same browser is signed in with it.
    const lostPassword =
      !account.emailVerified && account.passwordHash !== null && signedIn?.id !== account.id;
    const user = await this.prisma.commitChange(account.id, async (transaction) => {
      await followGroups(transaction, account, groupRoles, groups !== null);
      if (lostPassword) {
        await claimAccount(transaction, account.id, null);
        await auditOwnAction(transaction, account, 'auth.people.claimAccount', {
          details: { method: 'sso' },
        });
      }
      const data = { ssoIdentity, email, emailVerified: true, name: account.name ?? name };
      return transaction.user.update({ where: { id: account.id }, data });
    });
    if (lostPassword) {
      const { title, paragraphs } = claimNotice(email);
      await this.mail.send(email, title, paragraphs);
    }
    return { user, lostPassword };
  }

  private async addNewcomer({ email, groups }: Identity, hasGroup: boolean): Promise<User> {
    const isExpected =
      hasGroup ||
      this.settings.TOOLBOOTH_OPERATORS.includes(email) ||
      (await this.prisma.invitation.count({ where: { email, ...unexpired() } })) > 0;
    if (!isExpected && this.settings.TOOLBOOTH_SIGN_UP !== 'open') {
      const reason = groups
        ? ''
        : ' Your sign-in provider left out your groups, as some do when there are many.';
      throw new ToolboothError(
        'forbidden',
        `${email} has no access here yet.${reason} Ask your team for an invitation.`,
      );
    }
    return this.prisma.$transaction(async (transaction) => {
      const user = await findOrAddUser(transaction, email);
      if (!isExpected) await addOrganization(transaction, { name: email.slice(0, 100), ownerId: user.id });
      return user;
    });
  }
}

async function followGroups(
  transaction: Transaction,
  user: User,
  groupRoles: Map<string, Role>,
  knowsAllGroups: boolean,
): Promise<void> {
  const fromSso = await transaction.membership.findMany({ where: { userId: user.id, fromSso: true } });
  const organizationIds = new Set([...groupRoles.keys(), ...fromSso.map((row) => row.organizationId)]);
  // Locking in one order keeps two sign-ins from deadlocking.
  for (const organizationId of [...organizationIds].sort()) {
    await lockOrganization(transaction, organizationId);
    const member = { organizationId, userId: user.id };
    const current = await transaction.membership.findFirst({ where: member });
    const role = roleAfterSignIn(current, groupRoles.get(organizationId), knowsAllGroups);
    if (role === current?.role || (current && (await isLastOwner(transaction, current)))) continue;
    await (role
      ? setRole(transaction, member, { role, fromSso: true, roleSetManually: false })
      : endMembership(transaction, member));
    await auditOwnAction(transaction, user, 'auth.members.followGroups', {
      organizationId,
      details: { role: role ?? null },
      before: { role: current?.role },
      after: { role },
    });
  }
}
