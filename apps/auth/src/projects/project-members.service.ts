import { Injectable } from '@nestjs/common';
import {
  addProjectMember,
  type InputOf,
  type listProjectMembers,
  type OutputOf,
  type Page,
  removeProjectMember,
} from '@toolbooth/contracts';
import { audit } from '../audit/audit-log.js';
import type { ProjectMember, User } from '../generated/client.js';
import { lockOrganization } from '../organizations/organizations.repository.js';
import { Prisma } from '../storage/prisma.js';
import { found, toPage } from '../storage/rows.js';
import { withdrawProjectAccess } from './project-access.js';
import { ProjectsService } from './projects.service.js';

export type ProjectMemberResponse = OutputOf<typeof addProjectMember>;

const include = { membership: { include: { user: true } } } as const;

@Injectable()
export class ProjectMembersService {
  constructor(
    private readonly prisma: Prisma,
    private readonly projects: ProjectsService,
  ) {}

  async list(request: InputOf<typeof listProjectMembers>): Promise<Page<ProjectMemberResponse>> {
    const { input } = request;
    const project = await this.projects.get(request);
    const members = await this.prisma.projectMember.findMany({
      where: { projectId: project.id, userId: { gt: input.cursor } },
      orderBy: { userId: 'asc' },
      take: input.limit + 1,
      include,
    });
    return toPage(input, members.map(toResponse));
  }

  add(request: InputOf<typeof addProjectMember>): Promise<ProjectMemberResponse> {
    const { organization_id: organizationId, user_id: userId } = request.input;
    return this.prisma.commitChange(userId, async (transaction) => {
      await lockOrganization(transaction, organizationId);
      const { id: projectId } = await this.projects.get(request, transaction);
      found(
        await transaction.membership.findFirst({ where: { organizationId, userId } }),
        'member',
        'user_id',
      );
      const member = await transaction.projectMember.upsert({
        where: { projectId_userId: { projectId, userId } },
        create: { organizationId, projectId, userId },
        update: {},
        include,
      });
      await audit(transaction, addProjectMember, request, { targetName: member.membership.user.email });
      return toResponse(member);
    });
  }

  remove(request: InputOf<typeof removeProjectMember>): Promise<ProjectMemberResponse> {
    const { organization_id: organizationId, user_id: userId } = request.input;
    return this.prisma.commitChange(userId, async (transaction) => {
      await lockOrganization(transaction, organizationId);
      const { id: projectId } = await this.projects.get(request, transaction);
      const where = { organizationId, projectId, userId };
      const member = found(
        await transaction.projectMember.findFirst({ where, include }),
        'project member',
        'user_id',
      );
      await transaction.projectMember.deleteMany({ where });
      await withdrawProjectAccess(transaction, where);
      await audit(transaction, removeProjectMember, request, { targetName: member.membership.user.email });
      return toResponse(member);
    });
  }
}

function toResponse({
  membership: { user },
  createdAt,
}: ProjectMember & { membership: { user: User } }): ProjectMemberResponse {
  return { id: user.id, email: user.email, name: user.name, created_at: createdAt.toISOString() };
}
