import { Inject, Injectable } from '@nestjs/common';
import {
  type InputOf,
  type listMembers,
  type OutputOf,
  type Page,
  removeMember,
  type Role,
  ToolboothError,
  updateMember,
} from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { audit } from '../audit/audit-log.js';
import { isAtLeast } from '../callers/access.js';
import type { Membership, Organization, User } from '../generated/client.js';
import { lockOrganization } from '../organizations/organizations.repository.js';
import type { AuthSettings, GroupRule } from '../settings.js';
import { groupRulesOf } from '../sso/group-rules.js';
import { Prisma, type Transaction } from '../storage/prisma.js';
import { found, toPage } from '../storage/rows.js';
import { endMembership, isLastOwner, requireMayManageRole, setRole } from './memberships.js';

export type MemberResponse = OutputOf<typeof listMembers>['items'][number];
export type ChangedMemberResponse = OutputOf<typeof updateMember>;
type Member = Membership & { user: User; organization: Organization };

const include = { user: true, organization: true } as const;

@Injectable()
export class MembersService {
  constructor(
    private readonly prisma: Prisma,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  async list({ input }: InputOf<typeof listMembers>): Promise<Page<MemberResponse>> {
    const members = await this.prisma.membership.findMany({
      where: { organizationId: input.organization_id, userId: { gt: input.cursor } },
      orderBy: { userId: 'asc' },
      take: input.limit + 1,
      include,
    });
    return toPage(input, members.map(this.toResponse));
  }

  update(request: InputOf<typeof updateMember>): Promise<ChangedMemberResponse> {
    const { organization_id: organizationId, user_id: userId, role } = request.input;
    requireMayManageRole(request.caller, role, organizationId);
    return this.prisma.commitChange(userId, async (transaction) => {
      const member = await findChangeable(transaction, request, role);
      await setRole(
        transaction,
        { organizationId, userId },
        { role, fromSso: member.fromSso, roleSetManually: true },
      );
      const [before, after] = [this.toResponse(member), this.toResponse({ ...member, role })];
      await audit(transaction, updateMember, request, { targetName: after.email, before, after });
      return { ...after, warning: this.ssoWarning(member, role) };
    });
  }

  remove(request: InputOf<typeof removeMember>): Promise<ChangedMemberResponse> {
    const { organization_id: organizationId, user_id: userId } = request.input;
    return this.prisma.commitChange(userId, async (transaction) => {
      const member = await findChangeable(transaction, request);
      await endMembership(transaction, { organizationId, userId });
      await audit(transaction, removeMember, request, {
        targetName: member.user.email,
        before: { role: member.role },
        after: { role: null },
      });
      return { ...this.toResponse(member), warning: this.ssoWarning(member) };
    });
  }

  /** Names the groups that would undo a removal, or a change to `newRole`, at the member's next sign-in. */
  private ssoWarning(member: Member, newRole?: Role): string | null {
    if (isAtLeast(newRole, member.role)) return null;
    const rules = this.groupRulesFor(member).filter(({ role }) => !isAtLeast(newRole, role));
    if (rules.length === 0) return null;
    const groups = rules
      .map(({ group, role }) => `${group === '*' ? 'everyone' : group} (${role})`)
      .join(', ');
    return `${member.user.email} gets a role back at their next sign-in if they are in one of these SSO groups: ${groups}. Take them out of it at your sign-in provider, or ask the operator to disable them.`;
  }

  private groupRulesFor({ user, organization }: Member): GroupRule[] {
    if (user.ssoIdentity === null) return [];
    return groupRulesOf(organization, this.settings.TOOLBOOTH_SSO_GROUPS);
  }

  private readonly toResponse = (member: Member): MemberResponse => ({
    id: member.user.id,
    email: member.user.email,
    name: member.user.name,
    role: member.role,
    disabled: member.user.disabled,
    from_sso: member.fromSso,
    follows_sso_groups: this.groupRulesFor(member).length > 0,
    created_at: member.createdAt.toISOString(),
  });
}

/** The member, if the caller may give them `newRole` or remove them, and an owner would remain. */
async function findChangeable(
  transaction: Transaction,
  { caller, input: { organization_id: organizationId, user_id: userId } }: InputOf<typeof removeMember>,
  newRole?: Role,
): Promise<Member> {
  await lockOrganization(transaction, organizationId);
  const where = { organizationId, userId };
  const member = found(await transaction.membership.findFirst({ where, include }), 'member', 'user_id');
  requireMayManageRole(caller, member.role, organizationId);
  if (newRole !== 'owner' && (await isLastOwner(transaction, member)))
    throw new ToolboothError('conflict', 'This is the only owner. Make someone else an owner first.');
  return member;
}
