import type { Role } from '@toolbooth/contracts';
import { isAtLeast } from '../callers/access.js';
import type { Membership } from '../generated/client.js';
import type { GroupRule } from '../settings.js';

/** By organization, the highest role that any of these groups gives. */
export function rolesOfGroups(groups: string[], rules: GroupRule[]): Map<string, Role> {
  const roleIn = new Map<string, Role>();
  for (const { group, organizationId, role } of rules)
    if ((group === '*' || groups.includes(group)) && !isAtLeast(roleIn.get(organizationId), role))
      roleIn.set(organizationId, role);
  return roleIn;
}

/** What must change for memberships to match the groups. Groups never lower or end a role that a person gave. */
export function membershipChanges(
  present: Pick<Membership, 'organizationId' | 'role' | 'fromSso'>[],
  wanted: Map<string, Role>,
): { organizationId: string; role: Role | null }[] {
  const given = [...wanted].filter(([organizationId, role]) => {
    const held = present.find((membership) => membership.organizationId === organizationId);
    return held?.fromSso ? held.role !== role : !isAtLeast(held?.role, role);
  });
  const ended = present.filter(({ organizationId, fromSso }) => fromSso && !wanted.has(organizationId));
  return [
    ...given.map(([organizationId, role]) => ({ organizationId, role })),
    ...ended.map(({ organizationId }) => ({ organizationId, role: null })),
  ];
}
