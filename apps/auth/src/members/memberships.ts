import { type Role, ToolboothError } from '@toolbooth/contracts';
import { actsAs, type Manager } from '../callers/access.js';
import type { Transaction } from '../storage/prisma.js';

export function requireMayHandle(caller: Manager, role: Role, organizationId: string): void {
  if (!actsAs(caller, role, organizationId))
    throw new ToolboothError('forbidden', 'Only an owner can add, change or remove an owner. Ask one.');
}

export async function setRole(
  transaction: Transaction,
  member: { organizationId: string; userId: string },
  data: { role: Role; fromSso: boolean },
): Promise<void> {
  await transaction.membership.upsert({
    where: { organizationId_userId: member },
    create: { ...member, ...data },
    update: data,
  });
}

/**
 * Takes back what a person could still use after leaving one organization, or all of them. Keys are only
 * disabled, so that an admin can turn on one that a service depends on.
 */
export async function withdrawAccess(
  transaction: Transaction,
  userId: string,
  organizationId?: string,
): Promise<void> {
  await transaction.connectedApp.deleteMany({ where: { userId, organizationId } });
  await transaction.apiKey.updateMany({ where: { userId, organizationId }, data: { disabled: true } });
  await transaction.invitation.deleteMany({ where: { invitedById: userId, organizationId } });
}

export async function endMembership(
  transaction: Transaction,
  member: { organizationId: string; userId: string },
): Promise<void> {
  await transaction.membership.deleteMany({ where: member });
  await withdrawAccess(transaction, member.userId, member.organizationId);
}
