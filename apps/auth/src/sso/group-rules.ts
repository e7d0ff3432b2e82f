import type { Role } from '@toolbooth/contracts';
import type { Organization } from '../generated/client.js';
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
