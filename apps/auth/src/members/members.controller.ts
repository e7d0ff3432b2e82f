import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  type InputOf,
  listMembers,
  type OutputOf,
  type Page,
  removeMember,
  type Role,
  ToolboothError,
  updateMember,
} from '@toolbooth/contracts';
import type { Membership, User } from '../generated/client.js';
import { Changes } from '../storage/changes.js';
import { Prisma, type Transaction } from '../storage/prisma.js';
import { found, toPage } from '../storage/rows.js';
import { endMembership, requireMayHandle, setRole } from './memberships.js';

type ShownMember = OutputOf<typeof updateMember>;
type Member = Membership & { user: User };

const include = { user: true } as const;

@Controller()
export class MembersController {
  constructor(
    private readonly prisma: Prisma,
    private readonly changes: Changes,
  ) {}

  @Handles(listMembers)
  async list({ input }: InputOf<typeof listMembers>): Promise<Page<ShownMember>> {
    const members = await this.prisma.membership.findMany({
      where: { organizationId: input.organization_id, userId: { gt: input.cursor } },
      orderBy: { userId: 'asc' },
      take: input.limit + 1,
      include,
    });
    return toPage(input, members.map(showMember));
  }

  @Handles(updateMember)
  update({ caller, input }: InputOf<typeof updateMember>): Promise<ShownMember> {
    const { organization_id: organizationId, user_id: userId, role } = input;
    requireMayHandle(caller, role, organizationId);
    return this.changes.commit(userId, async (transaction) => {
      const member = await findChangeable(transaction, { caller, input }, role);
      await setRole(transaction, { organizationId, userId }, { role, fromSso: member.fromSso });
      return showMember({ ...member, role });
    });
  }

  @Handles(removeMember)
  remove({ caller, input }: InputOf<typeof removeMember>): Promise<ShownMember> {
    const { organization_id: organizationId, user_id: userId } = input;
    return this.changes.commit(userId, async (transaction) => {
      const member = await findChangeable(transaction, { caller, input }, null);
      await endMembership(transaction, { organizationId, userId });
      return showMember(member);
    });
  }
}

/** The member, if the caller may give them this role, or none, and an owner would remain. */
async function findChangeable(
  transaction: Transaction,
  { caller, input: { organization_id: organizationId, user_id: userId } }: InputOf<typeof removeMember>,
  newRole: Role | null,
): Promise<Member> {
  // Without the lock, two owners could each remove the other.
  await transaction.$executeRaw`SELECT FROM organizations WHERE id = ${organizationId} FOR NO KEY UPDATE`;
  const member = found(
    await transaction.membership.findFirst({ where: { organizationId, userId }, include }),
    'member',
    'user_id',
  );
  requireMayHandle(caller, member.role, organizationId);
  const losesOwner = member.role === 'owner' && newRole !== 'owner';
  if (losesOwner && (await transaction.membership.count({ where: { organizationId, role: 'owner' } })) === 1)
    throw new ToolboothError('conflict', 'This is the only owner. Make someone else an owner first.');
  return member;
}

function showMember({ user, role, fromSso, createdAt }: Member): ShownMember {
  return {
    id: user.id,
    email: user.email,
    name: user.name,
    role,
    from_sso: fromSso,
    created_at: createdAt.toISOString(),
  };
}
