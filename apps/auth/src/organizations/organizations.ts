import { Injectable } from '@nestjs/common';
import type { Organization, Project } from '../generated/client.js';
import { Prisma, type Transaction } from '../storage/prisma.js';
import { found, newId } from '../storage/rows.js';

@Injectable()
export class Organizations {
  constructor(private readonly prisma: Prisma) {}

  async get(id: string): Promise<Organization> {
    return found(
      await this.prisma.organization.findUnique({ where: { id } }),
      'organization',
      'organization_id',
    );
  }

  async getProject(organizationId: string, id: string): Promise<Project> {
    return found(
      await this.prisma.project.findFirst({ where: { id, organizationId } }),
      'project',
      'project_id',
    );
  }
}

export function addOrganization(
  transaction: Transaction,
  { id = newId('org'), name, ownerId }: { id?: string; name: string; ownerId?: string },
): Promise<Organization> {
  const defaultProjectId = newId('proj');
  return transaction.organization.create({
    data: {
      id,
      name,
      defaultProjectId,
      projects: { create: { id: defaultProjectId, name: 'Default' } },
      memberships: { create: ownerId ? [{ userId: ownerId, role: 'owner' }] : [] },
    },
  });
}
