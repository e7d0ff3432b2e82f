import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  createProject,
  getProject,
  type InputOf,
  listProjects,
  type OutputOf,
  type Page,
  updateProject,
} from '@toolbooth/contracts';
import { showLimit, toLimitColumns } from '../callers/limits.js';
import type { Organization, Project } from '../generated/client.js';
import { Changes } from '../storage/changes.js';
import { Prisma } from '../storage/prisma.js';
import { newestFirst, newId, toPage } from '../storage/rows.js';
import { Organizations } from './organizations.js';

type ShownProject = OutputOf<typeof getProject>;

@Controller()
export class ProjectsController {
  constructor(
    private readonly prisma: Prisma,
    private readonly changes: Changes,
    private readonly organizations: Organizations,
  ) {}

  @Handles(createProject)
  async create({ input }: InputOf<typeof createProject>): Promise<ShownProject> {
    const organization = await this.organizations.get(input.organization_id);
    const data = {
      id: newId('proj'),
      organizationId: organization.id,
      name: input.name,
      ...toLimitColumns(input),
    };
    return showProject(await this.prisma.project.create({ data }), organization);
  }

  @Handles(listProjects)
  async list({ input }: InputOf<typeof listProjects>): Promise<Page<ShownProject>> {
    const organization = await this.organizations.get(input.organization_id);
    const projects = await this.prisma.project.findMany(
      newestFirst(input, { organizationId: organization.id }),
    );
    return toPage(
      input,
      projects.map((project) => showProject(project, organization)),
    );
  }

  @Handles(getProject)
  async get({ input }: InputOf<typeof getProject>): Promise<ShownProject> {
    const organization = await this.organizations.get(input.organization_id);
    return showProject(await this.organizations.getProject(organization.id, input.project_id), organization);
  }

  @Handles(updateProject)
  async update({ input }: InputOf<typeof updateProject>): Promise<ShownProject> {
    const organization = await this.organizations.get(input.organization_id);
    const { id } = await this.organizations.getProject(organization.id, input.project_id);
    const data = { name: input.name, archived: input.archived, ...toLimitColumns(input) };
    const updated = await this.changes.commit(id, ({ project }) => project.update({ where: { id }, data }));
    return showProject(updated, organization);
  }
}

function showProject(project: Project, organization: Organization): ShownProject {
  return {
    id: project.id,
    name: project.name,
    is_default: project.id === organization.defaultProjectId,
    archived: project.archived,
    ...showLimit(project),
    created_at: project.createdAt.toISOString(),
  };
}
