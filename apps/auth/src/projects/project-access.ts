import { actsAs, type Manager, userIdOf } from '../callers/access.js';
import type { Prisma } from '../generated/client.js';
import { disableKeys } from '../keys/keys.repository.js';
import type { Transaction } from '../storage/prisma.js';

/** The projects that a person may see and use, as a Prisma filter. */
export function projectsOpenTo(userId: string): Prisma.ProjectWhereInput {
  return {
    OR: [
      { restricted: false, organization: { memberships: { some: { userId } } } },
      { organization: { memberships: { some: { userId, role: { not: 'member' } } } } },
      { members: { some: { userId } } },
    ],
  };
}

/** The same rule for many people at once: the pairs whose project is open to a person who is not disabled. */
export function filterOpen(
  transaction: Transaction,
  pairs: { projectId: string; id?: string }[],
): Promise<{ projectId: string; id: string }[]> {
  return transaction.$queryRaw`
    SELECT pair.* FROM json_to_recordset(${JSON.stringify(pairs)}::json) AS pair ("projectId" text, id text)
    JOIN projects ON projects.id = pair."projectId"
    JOIN memberships ON memberships.organization_id = projects.organization_id AND memberships.user_id = pair.id
    JOIN users ON users.id = pair.id AND NOT users.disabled
    WHERE NOT projects.restricted OR memberships.role <> 'member'
      OR EXISTS (SELECT FROM project_members WHERE project_id = projects.id AND user_id = pair.id)`;
}

/** For a caller with a role in the organization. A member's management token sees what its maker was added to. */
export function projectsVisibleTo(caller: Manager, organizationId: string): Prisma.ProjectWhereInput {
  if (actsAs(caller, 'admin', organizationId)) return { organizationId };
  const userId = userIdOf(caller);
  return {
    organizationId,
    OR: [{ restricted: false }, ...(userId ? [{ members: { some: { userId } } }] : [])],
  };
}

/** The restricted projects of a person's organizations that are closed to them. */
export function projectsClosedTo(userId: string): Prisma.ProjectWhereInput {
  return {
    restricted: true,
    organization: { memberships: { some: { userId, role: 'member' } } },
    members: { none: { userId } },
  };
}

/**
 * Ends the keys and apps that people have in restricted projects that are closed to them, as leaving the organization
 * does. Call it under `lockOrganization`, narrowed to the project or the person that changed.
 */
export async function withdrawProjectAccess(
  transaction: Transaction,
  scope: { organizationId: string; projectId?: string; userId?: string },
): Promise<void> {
  const { organizationId, projectId, userId } = scope;
  const projects = await transaction.project.findMany({
    where: { organizationId, id: projectId, restricted: true, ...(userId && projectsClosedTo(userId)) },
    select: { id: true },
  });
  if (projects.length === 0) return;
  const closedOut = {
    organizationId,
    userId,
    role: 'member',
    projects: projectId ? { none: { projectId } } : {},
  } as const;
  const inProjects = { organizationId, projectId: { in: projects.map(({ id }) => id) } };
  await transaction.connectedApp.deleteMany({ where: { ...inProjects, membership: closedOut } });
  await disableKeys(transaction, { ...inProjects, user: { memberships: { some: closedOut } } });
}
