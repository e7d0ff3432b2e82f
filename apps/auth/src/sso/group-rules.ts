import type { Role } from '@toolbooth/contracts';
import { isAtLeast } from '../callers/access.js';
import type { Membership, Organization } from '../generated/client.js';
import { withReference } from '../names/slugs.js';
import type { GroupRule } from '../settings.js';
import type { Transaction } from '../storage/prisma.js';

type WithGroups = Pick<Organization, 'id' | 'slug' | 'ssoGroups'>;

export function ssoGroupsOf({ ssoGroups }: WithGroups): Record<string, Role> {
  return ssoGroups as Record<string, Role>;
}

/** An organization's own groups, and those that the setting gives it by its id or slug. */
export function groupRulesOf(organization: WithGroups, setting: GroupRule[]): GroupRule[] {
  const { id, slug } = organization;
  return [
    ...Object.entries(ssoGroupsOf(organization)).map(([group, role]) => ({ group, role })),
    ...setting.filter(({ organizationId }) => organizationId === id || organizationId === slug),
  ].map((rule) => ({ ...rule, organizationId: id }));
}

/** Every organization's rules. An entry of the setting for one that does not exist gives nothing. */
export async function findGroupRules(
  { organization }: Transaction,
  setting: GroupRule[],
): Promise<GroupRule[]> {
  const inSetting = withReference(...setting.map(({ organizationId }) => organizationId));
  const organizations = await organization.findMany({
    where: { OR: [inSetting, { ssoGroups: { not: {} } }] },
    select: { id: true, slug: true, ssoGroups: true },
  });
  return organizations.flatMap((each) => groupRulesOf(each, setting));
}

/** By organization, the highest role that any of these groups gives. */
export function rolesOfGroups(groups: string[], rules: GroupRule[]): Map<string, Role> {
  const roleIn = new Map<string, Role>();
  for (const { group, organizationId, role } of rules)
    if ((group === '*' || groups.includes(group)) && !isAtLeast(roleIn.get(organizationId), role))
      roleIn.set(organizationId, role);
  return roleIn;
}

/** A person's role in one organization once their groups are applied. Undefined means no membership. */
export function roleAfterSignIn(
  current: Pick<Membership, 'role' | 'fromSso' | 'roleSetManually'> | null,
  groupRole: Role | undefined,
  knowsAllGroups: boolean,
): Role | undefined {
  if (!current || isAtLeast(groupRole, current.role)) return groupRole;
  if (!current.fromSso || !knowsAllGroups) return current.role;
  // A role that a person gave is never lowered, but it still ends with the last group.
  return groupRole && current.roleSetManually ? current.role : groupRole;
}
