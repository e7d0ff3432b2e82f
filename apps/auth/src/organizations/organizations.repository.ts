import type { Organization } from '../generated/client.js';
import type { Transaction } from '../storage/prisma.js';
import { found } from '../storage/rows.js';

/** Serializes an organization's changes, so that a count or a check still holds when the change commits. */
export async function lockOrganization(transaction: Transaction, id: string): Promise<Organization> {
  await transaction.$executeRaw`SELECT FROM organizations WHERE id = ${id} FOR NO KEY UPDATE`;
  return findOrganization(transaction, id);
}

export async function findOrganization({ organization }: Transaction, id: string): Promise<Organization> {
  return found(await organization.findUnique({ where: { id } }), 'organization');
}
