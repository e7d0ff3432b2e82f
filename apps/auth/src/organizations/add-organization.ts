import type { Organization, Prisma } from '../generated/client.js';
import { refuseTakenSlug } from '../names/slugs.js';
import type { Transaction } from '../storage/prisma.js';
import { newId } from '../storage/rows.js';

type NewOrganization = Pick<Prisma.OrganizationCreateInput, 'name' | 'slug' | 'ssoGroups' | 'rules'> & {
  id?: string;
  ownerId?: string;
};

export function addOrganization(
  transaction: Transaction,
  { id = newId('org'), ownerId, ...columns }: NewOrganization,
): Promise<Organization> {
  const defaultProjectId = newId('proj');
  const data = {
    id,
    ...columns,
    defaultProjectId,
    projects: { create: { id: defaultProjectId, name: 'Default', slug: 'default' } },
    memberships: { create: ownerId ? [{ userId: ownerId, role: 'owner' as const }] : [] },
  };
  return transaction.organization.create({ data }).catch(refuseTakenSlug('organization'));
}
